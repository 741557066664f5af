package org.millrace.commands.admission.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.commands.admission.ShardRig.ALICE;
import static org.millrace.commands.admission.ShardRig.ROOT;
import static org.millrace.commands.admission.ShardRig.refused;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.millrace.commands.admission.AdmissionRig;
import org.millrace.model.error.PbsError;
import org.millrace.schemas.job.JobCommand.Create;
import org.millrace.schemas.job.JobCommand.Revise;

class ReviewsTest {
    private final AdmissionRig cluster = AdmissionRig.startedBy(ROOT);
    private final Create job = cluster.qsub(ALICE, "Job_Name=before", "Account_Name=a", "-l walltime=1h");

    @Test
    void alterChangesWhatIsNamedAndKeepsTheRest() {
        Revise revised = cluster.qalter(ALICE, job, "Job_Name=after", "Output_Path=new.out", "Account_Name=");

        assertThat(revised.spec().attributes())
                .containsEntry("Job_Name", "after")
                .containsEntry("Output_Path", "head:/home/alice/new.out")
                .containsEntry("Error_Path", "head:/home/alice/before.e0")
                .doesNotContainKey("Account_Name");
        assertThat(revised.spec().rank()).isEqualTo(job.spec().rank());
        assertThat(revised.spec().requests()).isEqualTo(job.spec().requests());
        assertThat(revised.counted()).isEmpty();
    }

    @Test
    void alteredResourcesAreCountedAtOnce() {
        Revise revised = cluster.qalter(ALICE, job, "Resource_List.select=2:ncpus=2");

        assertThat(resources(revised)).containsEntry("ncpus", "4").containsEntry("walltime", "01:00:00");
        assertThat(revised.counted())
                .singleElement()
                .satisfies(difference -> assertThat(difference.all().amounts()).containsEntry("ncpus", 3L));
        assertThat(cluster.state().counts().inCluster().amounts()).containsEntry("ncpus", 4L);
    }

    @Test
    void whatIsFixedAtSubmissionOrIsUnknownIsRefused() {
        refused(PbsError.READ_ONLY, () -> cluster.qalter(ALICE, job, "array_indices_submitted=1-2"));
        refused(PbsError.READ_ONLY, () -> cluster.qalter(ALICE, job, "queue=workq"));
        refused(PbsError.BAD_DEPENDENCY, () -> cluster.qalter(ALICE, job, "depend=afterok:0"));
        refused(PbsError.UNKNOWN_RESOURCE, () -> cluster.qalter(ALICE, job, "Resource_List.colour="));
    }

    @Test
    void ownerCannotClearAnOperatorsHold() {
        Create held = cluster.qsub(ROOT, "Hold_Types=ou");

        assertThat(held.spec().attribute("Hold_Types")).contains("uo");
        refused(PbsError.UNAUTHORIZED, () -> cluster.qalter(ALICE, held, "Hold_Types=n"));
    }

    @Test
    void onlyAnOperatorAltersPastTheQueuesBounds() {
        cluster.qmgr("set queue workq", "resources_max.walltime=2h");

        refused(PbsError.EXCEEDS_LIMITS, () -> cluster.qalter(ALICE, job, "Resource_List.walltime=3h"));
        assertThat(resources(cluster.qalter(ROOT, job, "Resource_List.walltime=3h")))
                .containsEntry("walltime", "03:00:00");
    }

    @Test
    void runningJobKeepsItsShape() {
        cluster.qmgr("set server", "default_chunk.mem=1gb");

        assertThat(refused(
                        PbsError.MODIFY_WHILE_RUNNING,
                        () -> cluster.qalterRunning(ROOT, job, "Resource_List.select=2")))
                .hasMessage("Cannot modify attribute while job running  Resource_List.select");
        refused(PbsError.MODIFY_WHILE_RUNNING, () -> cluster.qalterRunning(ALICE, job, "project=other"));
        assertThat(resources(cluster.qalterRunning(ROOT, job, "Resource_List.walltime=3h", "Job_Name=renamed")))
                .containsEntry("walltime", "03:00:00")
                .doesNotContainKey("mem");
    }

    @Test
    void ownerMayOnlyShortenARunningJob() {
        refused(PbsError.UNAUTHORIZED, () -> cluster.qalterRunning(ALICE, job, "Resource_List.walltime=2h"));
        refused(PbsError.UNAUTHORIZED, () -> cluster.qalterRunning(ALICE, job, "Resource_List.walltime="));
        assertThat(resources(cluster.qalterRunning(ALICE, job, "Resource_List.walltime=30m")))
                .containsEntry("walltime", "00:30:00");
    }

    @Test
    void movedJobGoesLastAndTakesTheNewQueuesDefaults() {
        cluster.openQueue("big", "default_chunk.mem=4gb");
        Create later = cluster.qsub(ALICE);

        Revise moved = cluster.qmove(ALICE, job, "big");

        assertThat(moved.spec().queue()).isEqualTo("big");
        assertThat(moved.spec().rank())
                .isGreaterThan(later.spec().rank())
                .isLessThan(cluster.qsub(ALICE).spec().rank());
        assertThat(moved.spec().attribute("submit_queue")).contains("workq");
        assertThat(resources(moved)).containsEntry("mem", "4gb");
        assertThat(cluster.state().counts().inQueue("big").jobs()).isOne();
        cluster.assertThatReplayGivesTheSameRows();
    }

    @Test
    void managerMovesAJobWhereItCouldNotGoButNotPastAQueuedLimit() {
        cluster.openQueue("shut", "enabled=false", "resources_max.walltime=1m", "max_queuable=1");
        refused(PbsError.EXCEEDS_LIMITS, () -> cluster.qmove(ALICE, job, "shut"));

        assertThat(cluster.qmove(ROOT, job, "shut").spec().queue()).isEqualTo("shut");
        refused(PbsError.MAX_QUEUED, () -> cluster.qmove(ROOT, cluster.qsub(ALICE), "shut"));
    }

    private static Map<String, String> resources(Revise revised) {
        return revised.spec().requests().get(0).resources();
    }
}
