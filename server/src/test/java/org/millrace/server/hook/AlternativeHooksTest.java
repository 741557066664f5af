package org.millrace.server.hook;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Submission;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.Screening;

/** Hooks see one alternative at a time. */
class AlternativeHooksTest extends HookRig {
    private static final String DOUBLE_THE_SECOND = """
            o = e.resv if e.type == pbs.RESVSUB else e.job
            if e.alternative == 2:
                o.Resource_List["ncpus"] = 2 * o.Resource_List["ncpus"]
            """;

    private static Submission twoWalltimes(String first, String second) {
        return job().withAlternatives(List.of(map("walltime=" + first), map("walltime=" + second)));
    }

    @Test
    void anExistingCheckCoversEveryAlternative() {
        python("gate", "queuejob", """
                if e.job.Resource_List["walltime"] > pbs.duration("1:00:00"):
                    e.reject("too long")
                """);

        assertThat(accepted(twoWalltimes("600", "900")).requests()).hasSize(2);
        Answer refusal = requireNonNull(screen(new Call.SubmitJob(twoWalltimes("600", "7200")))
                .screening()
                .refusal());
        assertThat(List.of(refusal.text(), refusal.advice())).containsExactly("too long", "in alternative 2");
    }

    @Test
    void resourceEditsStayWithOneAndOtherEditsGoToTheJob() {
        python("gate", "queuejob", """
                e.job.Account_Name = f"{e.job.Account_Name or ''}{e.alternative}:{e.job.Resource_List['select']};"
                if e.alternative == 2:
                    e.job.Resource_List["select"] = "9"
                """);
        Screened screened = screen(new Call.SubmitJob(job().withResource("select", "(4||5)+6")));
        Submission changed = ((Call.SubmitJob) screened.call()).job();

        assertThat(changed.requests()).containsExactly(map("select=4+6"), map("select=9"));
        assertThat(changed.attributes()).containsEntry("Account_Name", "1:4+6;2:5+6;");
        assertThat(screened.screening().edits()).containsExactly(new Screening.Edit(1, "select", "5+6", "9"));
    }

    @Test
    void aNewListIsSeenOneByOne() {
        python("gate", "modifyjob,resvsub", DOUBLE_THE_SECOND);
        List<Map<String, String>> given = List.of(map("ncpus=1"), map("ncpus=3"));
        List<Map<String, String>> doubled = List.of(map("ncpus=1", "mem=1gb"), map("ncpus=6", "mem=1gb"));
        Map<String, String> times = map("reserve_start=4000000000", "reserve_duration=60", "Resource_List.mem=1gb");

        assertThat(screen(new Call.AlterJob("7.head", map("Resource_List.mem=1gb"), given))
                        .call())
                .isEqualTo(new Call.AlterJob("7.head", map(), doubled));
        assertThat(((Call.SubmitReservation) screen(new Call.SubmitReservation(times, "", List.of(), 0, given))
                                .call())
                        .requests())
                .isEqualTo(doubled);
    }

    @Test
    void aChangeToAllIsSeenBesideEachAsItIsOrOnlyBesideTheChosen() {
        python("gate", "modifyjob", "e.job.Resource_List['cput'] = e.job_o.Resource_List['ncpus']");

        assertThat(screen(new Call.AlterJob("20.head", map("Resource_List.walltime=5")))
                        .screening()
                        .edits())
                .containsExactly(new Screening.Edit(0, "cput", "", "8"), new Screening.Edit(1, "cput", "", "2"));
        assertThat(screen(new Call.AlterJob("21.head", map("Resource_List.walltime=5")))
                        .screening()
                        .edits())
                .containsExactly(new Screening.Edit(1, "cput", "", "2"));
    }

    @Test
    void aHookCannotSlipInAlternativesThatNoHookHasSeen() {
        python("gate", "queuejob", "e.job.Resource_List['select'] = '1||2'");

        assertThat(screen(new Call.SubmitJob(twoWalltimes("1", "2")))
                        .screening()
                        .refusal())
                .isNotNull();
    }
}
