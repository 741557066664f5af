package org.millrace.commands.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.model.error.PbsError;
import org.millrace.model.job.IndexSet;
import org.millrace.model.job.JobId;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.Phase;
import org.millrace.schemas.job.Subjobs;
import org.millrace.schemas.run.RunEnd;

class ArraysTest extends JobScenario {
    private String remaining(JobId array) {
        return shards.state(array.number()).subjobs().remaining(job(array)).toString();
    }

    private List<Integer> runningIndices() {
        return running().stream().map(subjob -> subjob.id().index()).toList();
    }

    @Test
    void subjobsStartInOrderAndTheArrayEndsWithTheLast() {
        JobId array = array("0-10:5,12");
        start(array, 2);
        assertThat(phase(array)).isEqualTo(Phase.BEGUN);
        assertThat(phase(array.subjob(10))).isEqualTo(Phase.QUEUED);
        assertThat(remaining(array)).isEqualTo("10,12");

        start(array);
        assertThat(runningIndices()).containsExactly(0, 5, 10, 12);
        List.of(0, 5, 10, 12).forEach(index -> exit(array.subjob(index), 0));

        assertThat(exitStatus(array)).isZero();
        assertThat(comment(array)).isEqualTo("Job Array Began at Tue Jan 01 at 00:00 and finished");
    }

    @ParameterizedTest
    @CsvSource({"3, 1", "-29, 2"})
    void oneFailedSubjobFailsTheArray(int status, int arrayStatus) {
        JobId array = start(array("1-2"));
        exit(array.subjob(1), status);
        exit(array.subjob(2), 0);

        assertThat(exitStatus(array)).isEqualTo(arrayStatus);
    }

    @Test
    void theThrottleBoundsWhatIsOffered() {
        JobId array = start(array("1-9", "max_run_subjobs=2"));
        assertThat(runningIndices()).containsExactly(1, 2);

        exit(array.subjob(1), 0);
        assertThat(shards.ledger.offered(array)).isOne();
        ask(ALICE, alter(array, "max_run_subjobs=4"));
        assertThat(shards.ledger.offered(array)).isEqualTo(3);
        ask(ALICE, alter(array, "max_run_subjobs=1"));
        assertThat(shards.ledger.offered(array)).isZero();
    }

    @Test
    void rangesAreDeletedWhetherTheyWaitOrRun() {
        JobId array = array("1-10");
        start(array, 3);

        ask(ALICE, delete(ref(array, "2-8:2")));

        assertThat(remaining(array)).isEqualTo("5,7,9-10");
        assertThat(job(array).subjobs())
                .extracting(Subjobs::queued, Subjobs::running, Subjobs::exiting, Subjobs::expired)
                .containsExactly(4, 2, 1, 3);
        start(array);
        assertThat(runningIndices()).containsExactly(1, 2, 3, 5, 7, 9, 10);
        refused(PbsError.JOB_FINISHED, ALICE, delete(ref(array, "4")));
        refused(PbsError.UNKNOWN_JOB, ALICE, delete(ref(array, "11")));
        refused(PbsError.INVALID_REQUEST, ALICE, delete(ref(array, "3-1")));
        refused(PbsError.INVALID_REQUEST, ALICE, new JobCommand.Hold(ref(array, "2"), "u"));
        refused(PbsError.UNKNOWN_JOB, ALICE, delete(ref(qsub(), "1")));
    }

    @Test
    void aMillionSubjobsStaySmallHoweverFragmented() {
        JobId array = array("1-1000000");
        assertThat(shards.jobRows()).hasSize(1);

        ask(ALICE, delete(ref(array, "1-999999999:2")));
        start(array, 3);

        assertThat(runningIndices()).containsExactly(2, 4, 6);
        assertThat(job(array).subjobs().queued()).isEqualTo(499_997);
        assertThat(shards.jobRows()).hasSizeLessThan(140);

        ask(ALICE, new JobCommand.Delete(ref(array), true, true));
        pass(Duration.ofSeconds(1));
        assertThat(shards.jobRows()).isEmpty();
    }

    @Test
    void aSignalThatCannotReachEverySubjobSaysSo() {
        JobId array = array("1-300");
        refused(PbsError.BAD_STATE, ALICE, new JobCommand.Signal(ref(array), "USR1"));
        IntStream.range(0, 3).forEach(i -> start(array, 100));
        IntStream.range(0, 32).forEach(i -> ask(ALICE, new JobCommand.Signal(ref(array, "7,290"), "HUP")));

        assertThat(refused(PbsError.RESOURCE_UNAVAILABLE, ALICE, new JobCommand.Signal(ref(array), "USR1"))
                        .advice())
                .contains("298 of 300");
        assertThat(job(array.subjob(300)).run().orElseThrow().notices()).hasSize(1);
    }

    @Test
    void requestsForManyRunningSubjobsTakeSeveralSteps() {
        JobId array = array("1-900");
        IntStream.range(0, 9).forEach(i -> start(array, 100));

        ask(ALICE, new JobCommand.Signal(ref(array, "100-800"), "USR1"));
        assertThat(running())
                .filteredOn(subjob -> !subjob.run().orElseThrow().notices().isEmpty())
                .hasSize(701);
        ask(ROOT, new JobCommand.Rerun(ref(array, "1-450"), true));
        assertThat(remaining(array)).isEqualTo("1-450");
        ask(ALICE, new JobCommand.Delete(ref(array), true, false));

        assertThat(phase(array)).isEqualTo(Phase.TERMINATED);
        assertThat(shards.mostEventsInAStep).isLessThan(450);
    }

    @Test
    void aRequeuedSubjobStartsFirstInItsNextRunVersion() {
        JobId array = array("1-5");
        start(array, 2);

        tell(array, failure(array.subjob(2), "n1"));
        assertThat(remaining(array)).isEqualTo("2-5");
        start(array, 1);

        assertThat(listed(array.subjob(2)).id().version()).isEqualTo(2);
    }

    @Test
    void aForcedSubjobIsNotStartedAgainInItsTurn() {
        JobId array = array("1-3");
        refused(PbsError.INVALID_REQUEST, ROOT, new JobCommand.RunNow(ref(array), null));

        ask(ROOT, new JobCommand.RunNow(ref(array, "2"), null));
        exit(array.subjob(2), 0);
        start(array);

        assertThat(runningIndices()).containsExactly(1, 3);
    }

    @Test
    void aSubjobThatCannotStartHoldsItsArray() {
        JobId array = array("1-3");
        for (int i = 0; i < 5; i++) {
            start(array, 1);
            tell(array, report(array.subjob(1), RunEnd.Outcome.NOT_STARTED, 0, "no shell"));
        }

        assertThat(phase(array)).isEqualTo(Phase.HELD);
        assertThat(comment(array)).endsWith("subjob 0[1].head: no shell");
    }

    @Test
    void aChangeReachesOnlySubjobsThatHaveYetToStart() {
        JobId array = array("1-2");
        start(array, 1);

        ask(ALICE, alter(array, "Resource_List.ncpus=2"));

        assertThat(job(array.subjob(1)).request().resources()).containsEntry("ncpus", "1");
        assertThat(job(array.subjob(2)).request().resources()).containsEntry("ncpus", "2");
    }

    @Property(seed = "11", tries = 40)
    void everyIndexThatIsNotDeletedStartsOnce(@ForAll long seed) {
        begin();
        Random random = new Random(seed);
        IndexSet indices = randomIndices(random);
        JobId array = array(indices.toString());
        NavigableSet<Integer> waiting = indices.stream().boxed().collect(Collectors.toCollection(TreeSet::new));
        List<Integer> started = new ArrayList<>();
        while (!waiting.isEmpty()) {
            assertThat(IndexSet.parse(remaining(array)).stream().boxed().toList())
                    .isEqualTo(List.copyOf(waiting));
            IndexSet doomed = randomIndices(random);
            if (random.nextBoolean() && doomed.stream().anyMatch(waiting::contains)) {
                ask(ALICE, delete(ref(array, doomed.toString())));
                waiting.removeIf(doomed::contains);
            } else {
                List<Integer> next =
                        waiting.stream().limit(1 + random.nextInt(8)).toList();
                start(array, next.size());
                started.addAll(next);
                next.forEach(waiting::remove);
            }
        }
        assertThat(runningIndices()).isEqualTo(started);
        assertThatAllAgree();
    }

    private static IndexSet randomIndices(Random random) {
        StringJoiner text = new StringJoiner(",");
        int first = random.nextInt(10);
        for (int ranges = 1 + random.nextInt(4); ranges > 0; ranges--) {
            int last = first + random.nextInt(30);
            text.add(first + "-" + last + ":" + (1 + random.nextInt(4)));
            first = last + 1 + random.nextInt(5);
        }
        return IndexSet.parse(text.toString());
    }
}
