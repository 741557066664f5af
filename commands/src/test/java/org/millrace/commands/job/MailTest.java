package org.millrace.commands.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.millrace.commands.mail.Outbox;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Verb;
import org.millrace.model.error.PbsError;
import org.millrace.model.job.JobId;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.mail.Letter;
import org.millrace.schemas.mail.MailCommand;
import org.millrace.schemas.mail.MailRow;
import org.millrace.schemas.run.RunEnd;

class MailTest extends JobScenario {
    /** Each letter's subject and first line of news. */
    private List<String> news() {
        return shards.letters.stream()
                .map(letter -> letter.subject() + ": " + letter.lines().get(2))
                .toList();
    }

    private Outbox outbox() {
        return shards.state(0).outbox();
    }

    private int codeFor(MailCommand command) {
        String request = shards.post(ROOT, Address.job(0), command);
        shards.settle();
        return shards.answer(request).orElseThrow().code();
    }

    @Test
    void byDefaultAJobThatEndsWellSendsNothing() {
        exit(start(qsub()), 1);
        ask(ALICE, delete(ref(qsub())));

        assertThat(shards.letters).isEmpty();
    }

    @Test
    void beginAndEndGoToTheOwner() {
        exit(start(qsub("Mail_Points=be", "Job_Name=fit")), 3);

        assertThat(shards.letters)
                .containsExactly(
                        new Letter(
                                List.of("alice@head"),
                                "PBS JOB 0.head",
                                List.of("PBS Job Id: 0.head", "Job Name:   fit", "Begun execution")),
                        new Letter(
                                List.of("alice@head"),
                                "PBS JOB 0.head",
                                List.of(
                                        "PBS Job Id: 0.head",
                                        "Job Name:   fit",
                                        "Execution terminated",
                                        "Exit_status=3")));
    }

    @ParameterizedTest
    @CsvSource({"a, 1", "ae, 1", "b, 1", "n, 0"})
    void aJobThatIsKilledForALimitSendsOneLetterUnlessNoneIsWanted(String points, int count) {
        JobId job = start(qsub("Mail_Points=" + points));
        tell(job, report(job, RunEnd.Outcome.EXITED, -29, "walltime 11 exceeded limit 10"));

        assertThat(shards.letters.stream().filter(letter -> letter.lines().contains("walltime 11 exceeded limit 10")))
                .hasSize(count)
                .allMatch(letter -> letter.lines().contains("Aborted by PBS Server"));
    }

    @Test
    void aJobWhoseDependencyFailsIsAborted() {
        JobId first = qsub();
        qsub("depend=afterok:" + first.number());
        exit(start(first), 1);

        assertThat(news()).containsExactly("PBS JOB 1.head: Aborted by PBS Server");
    }

    @Test
    void anOwnerIsToldOnceWhoElseDeletedTheJob() {
        JobId running = start(qsub());
        ask(OPERATOR, delete(ref(running)));
        ask(OPERATOR, delete(ref(running)));
        exit(running, 271);
        ask(OPERATOR, new JobCommand.Delete(ref(qsub()), false, false, true));
        ask(OPERATOR, delete(ref(qsub("Mail_Points=n"))));

        assertThat(news()).containsExactly("PBS JOB 0.head: Job to be deleted at request of olga@head");
    }

    @ParameterizedTest
    @CsvSource({"be, 2", "bej, 6"})
    void subjobsSendMailOnlyWithJ(String points, int count) {
        JobId array = start(array("1-2", "Mail_Points=" + points));
        exit(array.subjob(1), 0);
        exit(array.subjob(2), 0);

        assertThat(news())
                .hasSize(count)
                .doesNotHaveDuplicates()
                .contains("PBS JOB 0[].head: Begun execution", "PBS JOB 0[].head: Execution terminated");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"-oQ/tmp", "|id", "/etc/passwd", ":include:/x", "$USER@example.org", "<a@example.org>", "a@b@c"})
    void whatIsNoPlainAddressStaysInTheBody(String address) {
        start(qsub("Mail_Points=b", "Mail_Users=" + address));

        assertThat(shards.letters.get(0).to()).containsExactly("alice@head");
        assertThat(shards.letters.get(0).lines()).last().asString().contains("Not sent to", address);
    }

    @Test
    void theDomainCompletesAddresses() {
        qmgr(Verb.SET, ObjectKind.SERVER, "", "mail_domain=example.org");
        start(qsub("Mail_Points=b"));
        start(qsub("Mail_Points=b", "Mail_Users=bob, o'neil+x@example.com"));

        assertThat(shards.letters)
                .extracting(Letter::to)
                .containsExactly(List.of("alice@example.org"), List.of("bob@example.org", "o'neil+x@example.com"));
    }

    @Test
    void onlyTheServersAccountChoosesTheMailer() {
        qmgr(Verb.SET, ObjectKind.SERVER, "", "managers=bob@head", "mailer=none");
        start(qsub("Mail_Points=b"));

        assertThat(shards.letters).isEmpty();
        refused(
                PbsError.UNAUTHORIZED,
                BOB,
                new AdmissionCommand.Manage(
                        Verb.SET, ObjectKind.SERVER, "", List.of(Setting.set("Mailer", "/bin/true"))));
    }

    @Test
    void aLetterIsGrantedOnceAndAgainOnlyIfItIsReturned() {
        start(qsub("Mail_Points=b"));
        MailRow.WaitingLetter letter = outbox().first().orElseThrow();
        MailCommand take = new MailCommand.TakeLetter(letter.due(), letter.number());

        assertThat(codeFor(take)).isZero();
        assertThat(outbox().first()).isEmpty();
        assertThat(codeFor(new MailCommand.ReturnLetter(letter))).isZero();

        assertThat(codeFor(take)).isEqualTo(PbsError.BAD_STATE.code());
        assertThat(outbox().first().orElseThrow().due()).isAfter(shards.now);
        assertThat(outbox().first().orElseThrow().letter()).isEqualTo(letter.letter());
    }

    @Test
    void aLetterThatNobodyTakesGoesAfterADay() {
        start(qsub("Mail_Points=b"));
        pass(Duration.ofHours(23));
        assertThat(outbox().first()).isPresent();

        pass(Duration.ofHours(1));
        assertThat(outbox().first()).isEmpty();
    }
}
