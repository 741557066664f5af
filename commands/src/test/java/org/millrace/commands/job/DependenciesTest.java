package org.millrace.commands.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.model.error.PbsError;
import org.millrace.model.job.JobId;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobRow;
import org.millrace.schemas.job.Phase;

class DependenciesTest extends JobScenario {
    private String depend(JobId job) {
        return shards.state(job.number()).dependencies(job(job)).at("head");
    }

    private void end(JobId job, String how) {
        if (!how.equals("withdrawn")) {
            start(job);
        }
        if (how.equals("withdrawn") || how.equals("killed")) {
            ask(ALICE, new JobCommand.Delete(ref(job), true, false));
        } else {
            exit(job, Integer.parseInt(how));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "after, 1, true",
        "after, withdrawn, false",
        "afterok, 0, true",
        "afterok, 1, false",
        "afterok, killed, false",
        "afterok, withdrawn, false",
        "afternotok, 0, false",
        "afternotok, 1, true",
        "afternotok, killed, true",
        "afterany, 0, true",
        "afterany, 1, true",
        "afterany, withdrawn, true"
    })
    void theOutcomeIsTheSameWhicheverWayItIsAskedFor(String type, String how, boolean met) {
        JobId target = qsub("depend=on:1");
        nextShard();
        JobId parent = qsub("depend=" + type.replace("after", "before") + ":" + target);
        nextShard();
        String depend = "depend=" + type + ":" + parent;
        JobId early = qsub(depend);
        assertThat(job(early).holdTypes()).isEqualTo("s");

        end(parent, how);

        assertThat(List.of(phase(target), phase(early))).containsOnly(met ? Phase.QUEUED : Phase.TERMINATED);
        if (met) {
            assertThat(phase(qsub(depend))).isEqualTo(Phase.QUEUED);
        } else {
            assertThat(refused(PbsError.BAD_DEPENDENCY, ALICE, submission(ALICE, depend)))
                    .hasMessageContaining(parent.at("head"));
        }
    }

    @Test
    void bothSidesShowWhatIsStillOpen() {
        JobId first = qsub();
        JobId second = qsub();
        JobId child = qsub("depend=afterany:0:1,after:1");
        assertThat(depend(second)).isEqualTo("before:2.head@head,beforeany:2.head@head");

        end(first, "0");
        start(second);

        assertThat(depend(child)).isEqualTo("afterany:1.head@head");
        ask(ALICE, delete(ref(child)));
        assertThat(depend(second)).isEmpty();
    }

    @Test
    void aRefusedJobLeavesNoTrace() {
        JobId known = qsub();
        nextShard();
        JobId failed = qsub();
        end(failed, "1");
        nextShard();
        pass(Duration.ofSeconds(1));
        int eventsBefore = shards.events.size();

        refused(PbsError.BAD_DEPENDENCY, ALICE, submission(ALICE, "depend=afterok:" + known + ":" + failed));
        assertThat(refused(PbsError.UNKNOWN_JOB, ALICE, submission(ALICE, "depend=afterok:" + known + ":99999")))
                .hasMessageContaining("99999");

        assertThat(shards.events).hasSize(eventsBefore);
    }

    @Test
    void aFailureDeletesTheWholeChainAndEachCommentNamesTheJobBefore() {
        List<JobId> chain = new ArrayList<>(List.of(qsub()));
        for (int i = 0; i < 30; i++) {
            chain.add(qsub("depend=afterok:" + chain.get(i)));
        }

        end(chain.get(0), "1");

        for (int i = 1; i < chain.size(); i++) {
            assertThat(comment(chain.get(i)))
                    .isEqualTo("Job deleted: its dependency afterok:" + (i - 1) + ".head can never be met");
            assertThat(exitStatus(chain.get(i))).isNull();
        }
    }

    @Test
    void aRequeuedJobDoesNotEndItsDependents() {
        JobId parent = start(qsub());
        JobId child = qsub("depend=afternotok:" + parent);

        tell(parent, failure(parent, "n1"));

        assertThat(phase(child)).isEqualTo(Phase.DEPENDENT);
    }

    @Test
    void arraysWaitAndAreWaitedForAsAWhole() {
        JobId parent = array("1-2");
        JobId onSuccess = array("1-3", "depend=afterok:" + parent.number());
        JobId onFailure = array("1-3", "depend=afternotok:" + parent);
        refused(PbsError.BAD_DEPENDENCY, ALICE, submission(ALICE, "depend=afterok:" + parent.subjob(1)));

        exit(start(parent).subjob(1), 0);
        assertThat(shards.ledger.offered(onSuccess)).isZero();
        exit(parent.subjob(2), 0);

        assertThat(shards.ledger.offered(onSuccess)).isEqualTo(3);
        assertThat(comment(onFailure)).contains("afternotok:0[].head");
    }

    @Test
    void manyDependentsAreToldInSeveralSteps() {
        JobId parent = qsub();
        IntStream.range(0, 1200).forEach(i -> qsub("depend=afterok:" + parent));

        ask(ALICE, new JobCommand.Delete(ref(parent), false, true));

        assertThat(shards.allJobs()).isEmpty();
        assertThat(shards.mostEventsInAStep).isLessThan(510);
        assertThat(shards.jobRows()).noneMatch(JobRow.Linked.class::isInstance);
    }

    @Test
    void aJobCanBeHeldBackOnlyByWhoeverMayTouchItAndAsOftenAsItExpects() {
        JobId target = qsub("depend=on:1");

        refused(PbsError.UNAUTHORIZED, BOB, submission(BOB, "depend=beforeok:" + target));
        refused(PbsError.UNAUTHORIZED, BOB, submission(BOB, "depend=runone:" + target));
        assertThat(ask(BOB, submission(BOB, "depend=afterok:" + target))).endsWith(".head");
        qsub("depend=beforeok:" + target);
        refused(PbsError.BAD_DEPENDENCY, ALICE, submission(ALICE, "depend=beforeok:" + target));
    }

    @Test
    void alteringDependReplacesWhatAJobWaitsFor() {
        JobId old = qsub();
        nextShard();
        JobId next = qsub();
        JobId child = qsub("depend=afterok:" + old);

        refused(PbsError.BAD_DEPENDENCY, ALICE, alter(child, "depend=afterok:" + child));
        ask(ALICE, alter(child, "depend=afterany:" + next));
        end(old, "1");
        assertThat(depend(child)).isEqualTo("afterany:8.head@head");

        ask(ALICE, alter(child, "depend="));
        assertThat(phase(child)).isEqualTo(Phase.QUEUED);
        assertThat(depend(next)).isEmpty();
    }

    @Test
    void aManagerMayReleaseAJobFromItsDependencies() {
        JobId parent = qsub();
        JobId child = qsub("depend=afterok:" + parent + ",on:2");

        ask(ROOT, new JobCommand.Release(ref(child), "s"));
        end(parent, "1");

        assertThat(phase(child)).isEqualTo(Phase.QUEUED);
    }

    @Test
    void ofARunOneGroupOnlyOneStartsEvenIfAllAreProposedAtOnce() {
        JobId first = qsub();
        nextShard();
        JobId second = qsub("depend=runone:" + first);
        nextShard();
        List<JobId> group = List.of(first, second, array("1-1", "depend=runone:" + second));

        group.forEach(job -> shards.post(job.number(), shards.ledger.propose(job.number(), 1)));
        shards.settle();
        assertThat(running()).hasSize(1);
        JobId winner = running().get(0).id();
        List<JobId> losers =
                group.stream().filter(job -> !job.equals(winner.parent())).toList();
        assertThat(losers).extracting(this::phase).containsOnly(Phase.DEPENDENT);

        exit(winner, 0);
        assertThat(losers)
                .extracting(this::comment)
                .allMatch(comment -> comment.contains(winner.parent().at("head")));
        refused(PbsError.BAD_DEPENDENCY, ALICE, submission(ALICE, "depend=runone:" + winner.parent()));
    }

    @Test
    void aRunOneGroupIsOpenAgainWhenItsRunningJobIsRequeued() {
        JobId first = start(qsub());
        JobId second = qsub("depend=runone:" + first);
        assertThat(phase(second)).isEqualTo(Phase.DEPENDENT);
        refused(PbsError.BAD_STATE, ROOT, new JobCommand.RunNow(ref(second), "(n1:ncpus=1)"));

        ask(ROOT, new JobCommand.Rerun(ref(first), true));
        assertThat(phase(second)).isEqualTo(Phase.QUEUED);
        ask(ALICE, delete(ref(first)));

        assertThat(phase(start(second))).isEqualTo(Phase.RUNNING);
    }
}
