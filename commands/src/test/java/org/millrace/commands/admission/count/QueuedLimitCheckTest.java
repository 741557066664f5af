package org.millrace.commands.admission.count;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.commands.admission.ShardRig.ALICE;
import static org.millrace.commands.admission.ShardRig.BOB;
import static org.millrace.commands.admission.ShardRig.ROOT;
import static org.millrace.commands.admission.ShardRig.refused;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.commands.admission.AdmissionRig;
import org.millrace.model.error.PbsError;
import org.millrace.model.job.JobId;
import org.millrace.schemas.admission.AdmissionCommand.Recount;
import org.millrace.schemas.admission.Tally;
import org.millrace.schemas.job.JobCommand.Create;

class QueuedLimitCheckTest {
    private final AdmissionRig cluster = AdmissionRig.startedBy(ROOT);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            queue workq | max_queuable=1                          | 15046 | Maximum number of jobs already in queue
            queue workq | max_queued=[o:PBS_ALL=1]                | 15142 | Maximum number of jobs already in queue workq
            queue workq | max_queued=[u:alice=1]                  | 15142 | Maximum number of jobs for user alice already in queue workq
            queue workq | max_queued=[u:PBS_GENERIC=1]            | 15142 | would exceed queue workq's per-user limit
            server      | max_queued=[g:staff=1]                  | 15142 | Maximum number of jobs for group staff already in complex
            server      | max_queued=[p:PBS_GENERIC=1]            | 15142 | would exceed complex's per-project limit
            server      | queued_jobs_threshold=[u:alice=1]       | 15142 | Maximum number of jobs in 'Q' state for user alice already in complex
            server      | queued_jobs_threshold=[g:PBS_GENERIC=1] | 15142 | would exceed complex's per-group limit of jobs in 'Q' state
            server      | max_queued_res.ncpus=[o:PBS_ALL=1]      | 15143 | would exceed limit on resource ncpus in complex
            queue workq | max_queued_res.mem=[u:alice=1500mb]     | 15143 | would exceed user alice's limit on resource mem in queue workq
            server      | queued_jobs_threshold_res.ncpus=[u:PBS_GENERIC=1] | 15143 | would exceed per-user limit on resource ncpus in complex for jobs in 'Q' state
            """)
    void secondJobIsRefusedInTheUsualWordsUntilTheFirstIsGone(String object, String limit, int code, String words) {
        Create first = cluster.qsub(ALICE, "-l mem=1gb");
        cluster.qmgr("set " + object, limit);
        cluster.restart();

        assertThat(cluster.config().hasQueuedLimits()).isTrue();
        assertThat(refused(PbsError.of(code), () -> cluster.qsub(ALICE, "-l mem=1gb")))
                .hasMessage(words);
        cluster.finish(first);
        assertThat(cluster.qsub(ALICE, "-l mem=1gb").job()).isEqualTo(JobId.of(1));
    }

    @Test
    void ownLimitReplacesTheGenericOne() {
        cluster.qmgr("set server", "max_queued=[u:PBS_GENERIC=1]", "max_queued+=[u:bob=3]");

        assertThat(cluster.qsub(BOB, "array_indices_submitted=1-3")
                        .counted()
                        .all()
                        .jobs())
                .isEqualTo(3);
        refused(PbsError.ENTITY_COUNT_LIMIT, () -> cluster.qsub(ALICE, "array_indices_submitted=1-2"));
    }

    @Test
    void runningJobsDoNotCountAgainstAThreshold() {
        cluster.qmgr("set server", "queued_jobs_threshold=[u:alice=1]");
        Tally counted = cluster.qsub(ALICE).counted();

        cluster.tell(new Recount(List.of(
                new Tally(counted.holder(), Tally.Count.ZERO, counted.waiting().times(-1)))));

        assertThat(cluster.qsub(ALICE).job()).isEqualTo(JobId.of(1));
    }

    @Test
    void jobPastALoweredLimitMayShrinkOrMoveButNotGrow() {
        Create job = cluster.qsub(ALICE, "-l ncpus=8");
        cluster.openQueue("other");
        cluster.qmgr("set server", "max_queued_res.ncpus=[u:alice=2]", "max_queued=[u:alice=0]");

        refused(PbsError.ENTITY_RESOURCE_LIMIT, () -> cluster.qalter(ALICE, job, "Resource_List.ncpus=9"));
        assertThat(cluster.qalter(ALICE, job, "Resource_List.ncpus=4").counted())
                .hasSize(1);
        assertThat(cluster.qmove(ALICE, job, "other").counted()).hasSize(2);
    }

    @Test
    void changingProjectMeetsTheNewProjectsLimit() {
        Create job = cluster.qsub(ALICE);
        cluster.qmgr("set server", "max_queued=[p:full=0]");

        refused(PbsError.ENTITY_COUNT_LIMIT, () -> cluster.qalter(ALICE, job, "project=full"));
    }

    /** A size of 0 stands for the end of the oldest job. */
    @Property(seed = "41", tries = 50)
    void arrayIsAdmittedExactlyWhenItFits(@ForAll @Size(max = 30) List<@IntRange(max = 6) Integer> sizes) {
        AdmissionRig limited = AdmissionRig.startedBy(ROOT);
        limited.qmgr("set server", "max_queued=[u:alice=10]");
        Deque<Create> live = new ArrayDeque<>();
        for (int size : sizes) {
            long unfinished =
                    live.stream().mapToLong(job -> job.counted().all().jobs()).sum();
            assertThat(limited.state().counts().inCluster().jobs()).isEqualTo(unfinished);
            String indices = "array_indices_submitted=1-" + size;
            if (size == 0) {
                Optional.ofNullable(live.poll()).ifPresent(limited::finish);
            } else if (unfinished + size <= 10) {
                live.add(limited.qsub(ALICE, indices));
            } else {
                refused(PbsError.ENTITY_COUNT_LIMIT, () -> limited.qsub(ALICE, indices));
            }
        }
        limited.assertThatReplayGivesTheSameRows();
    }
}
