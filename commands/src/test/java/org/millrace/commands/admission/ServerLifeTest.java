package org.millrace.commands.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.commands.admission.ShardRig.ALICE;
import static org.millrace.commands.admission.ShardRig.BOB;
import static org.millrace.commands.admission.ShardRig.ROOT;
import static org.millrace.commands.admission.ShardRig.answers;
import static org.millrace.commands.admission.ShardRig.refused;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.millrace.model.access.Identity;
import org.millrace.model.access.Role;
import org.millrace.model.error.PbsError;
import org.millrace.owner.Outcome;
import org.millrace.schemas.admission.AdmissionCommand.Initialize;
import org.millrace.schemas.admission.AdmissionCommand.Terminate;
import org.millrace.schemas.admission.AdmissionEvent;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.EventRecord;

class ServerLifeTest {
    private final AdmissionRig cluster = AdmissionRig.startedBy(ROOT);

    @Test
    void firstStartMakesAServerAndAnOpenDefaultQueue() {
        assertThat(cluster.config().serverName()).isEqualTo("head");
        assertThat(cluster.config().server().attributes())
                .containsEntry("default_queue", "workq")
                .containsEntry("scheduling", "True")
                .containsEntry("job_history_enable", "True")
                .containsEntry("server_accounts", "root@head");
        assertThat(cluster.queue("workq").flag("enabled")).isTrue();
        assertThat(cluster.queue("workq").number("kill_delay")).contains(10L);
    }

    @Test
    void laterStartChangesNothingAndLearnsTheName() {
        cluster.qmgr("delete queue workq");

        Outcome outcome = cluster.relay(ROOT, new Initialize("other"));

        assertThat(answers(outcome)).containsExactly(Answer.of("head"));
        assertThat(outcome.messages()).isEmpty();
        assertThat(cluster.config().queue("workq")).isEmpty();
    }

    @Test
    void rootIsAManagerOnlyOnHostsThatRunAServer() {
        Identity elsewhere = new Identity("root", "second", List.of("root"));
        assertThat(cluster.config().roleOf(elsewhere)).isEqualTo(Role.USER);

        cluster.relay(elsewhere, new Initialize("head"));

        assertThat(cluster.config().roleOf(elsewhere)).isEqualTo(Role.MANAGER);
    }

    @Test
    void userCannotBecomeAServerAccount() {
        refused(PbsError.UNAUTHORIZED, () -> cluster.ask(ALICE, new Initialize("head")));
        refused(PbsError.READ_ONLY, () -> cluster.qmgr("set server", "server_accounts+=alice@head"));
    }

    @Test
    void personalClusterTakesOnlyItsOwnersJobs() {
        AdmissionRig personal = AdmissionRig.startedBy(ALICE);

        assertThat(personal.qsub(ALICE).owner()).isEqualTo(ALICE);
        assertThat(personal.config().roleOf(ALICE)).isEqualTo(Role.MANAGER);
        assertThat(refused(PbsError.BAD_USER, () -> personal.qsub(BOB)).advice())
                .contains("started by alice");
        refused(PbsError.BAD_USER, () -> personal.qsub(ROOT));
    }

    @Test
    void onlyAManagerStopsTheCluster() {
        refused(PbsError.UNAUTHORIZED, () -> cluster.ask(ALICE, new Terminate(false)));

        assertThat(cluster.ask(ROOT, new Terminate(true)).events())
                .extracting(EventRecord::event)
                .contains(new AdmissionEvent.TerminationRequested(true));
    }
}
