package org.millrace.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.millrace.model.job.JobId;
import org.millrace.model.request.Request;
import org.millrace.owner.Outcome;
import org.millrace.scheduler.pass.SchedulingPass;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.Candidate;
import org.millrace.schemas.scheduler.SchedulerCommand;
import org.millrace.schemas.scheduler.SchedulerEvent;
import org.millrace.schemas.scheduler.SchedulerRow;
import org.millrace.schemas.scheduler.WaitReason;

class JobOrderTest {
    private static final String WHOLE_NODE = "select=1:ncpus=4";

    private final SchedulerRig rig = new SchedulerRig(1);

    @Test
    void aJobThatFitsIsProposedInTheStepThatOffersIt() {
        Outcome outcome = rig.send(new SchedulerCommand.Offer(Samples.candidate(7, "ncpus=2"), 1));

        Allocation allocation = rig.allocations(JobId.of(7)).get(0);
        assertThat(outcome.messages())
                .extracting(message -> message.record().command())
                .containsExactly(new JobCommand.Start(JobId.of(7), 1, List.of(allocation), false));
        assertThat(allocation.spool()).isEqualTo("spool-n1");
        assertThat(outcome.events()).hasSize(2);
    }

    @Test
    void jobsStartByRankAcrossClassesWhateverOrderTheyArrivedIn() {
        JobId running = rig.submit(WHOLE_NODE);
        JobId third = rig.offer(Samples.candidate(30, "ncpus=1"), 1);
        JobId second = rig.offer(Samples.candidate(20, "ncpus=2"), 1);
        JobId first = rig.offer(Samples.candidate(10, "ncpus=1"), 1);

        rig.end(running);

        assertThat(rig.started()).containsExactly(running, first, second, third);
    }

    @Test
    void aJobThatDoesNotFitBlocksNobody() {
        rig.submit("ncpus=2");
        JobId large = rig.submit(WHOLE_NODE);
        JobId huge = rig.submit("ncpus=64");
        JobId small = rig.submit("ncpus=1");

        assertThat(rig.started()).contains(small).doesNotContain(large, huge);
    }

    @Test
    void queuePriorityComesBeforeRankAndEqualQueuesInterleave() {
        rig.queue("high", "Priority=100");
        rig.queue("also", "");
        rig.server("scheduling=False");
        JobId first = rig.submit("ncpus=1");
        JobId second = rig.submit(Samples.holder("also", "bob"), "ncpus=1");
        JobId third = rig.submit("ncpus=1");
        JobId favoured = rig.submit(Samples.holder("high", "bob"), "ncpus=1");
        assertThat(rig.fate(first)).isEqualTo("Not Running: Scheduling is turned off.");

        rig.server("");

        assertThat(rig.started()).containsExactly(favoured, first, second, third);
    }

    @Test
    void aStoppedQueueWaitsUntilItIsStarted() {
        rig.queue("workq", "started=False");
        JobId job = rig.submit("ncpus=1");
        assertThat(rig.fate(job)).isEqualTo("Not Running: Queue not started.");

        rig.queue("workq", "");

        assertThat(rig.started()).containsExactly(job);
        assertThat(rig.state().comment(job)).isEmpty();
    }

    @Test
    void theFirstRequestThatFitsIsTheOnlyOneStarted() {
        JobId job = rig.submit("select=1:ngpus=1", "ncpus=2", "ncpus=1");

        assertThat(rig.allocations(job)).extracting(Allocation::request).containsExactly(1);
    }

    @Test
    void theCommentIsThatOfTheFirstRequestThatCouldEverRun() {
        rig.submit(WHOLE_NODE);
        JobId job = rig.submit("select=1:ngpus=1", "ncpus=2");

        assertThat(rig.fate(job)).isEqualTo("Not Running: Insufficient amount of resource: ncpus (R: 2 A: 0 T: 4)");
        assertThat(rig.state().reasons(job)).extracting(WaitReason::never).containsExactly(true, false);
    }

    @Test
    void offersOfOneVersionAddUpAndAnArraysStartsShareAMessage() {
        JobId running = rig.submit(WHOLE_NODE);
        Candidate array = Samples.candidate(JobId.ofArray(5), Samples.holder("workq", "alice"), "ncpus=1");
        rig.offer(array, 1);
        rig.offer(array, 2);

        rig.end(running);

        assertThat(rig.started()).containsExactly(running, array.job());
        assertThat(rig.allocations(array.job())).hasSize(3);
    }

    @Test
    void aNewerVersionReplacesAnOfferAndAnOlderOneIsIgnored() {
        JobId running = rig.submit(WHOLE_NODE);
        Candidate old = Samples.candidate(5, "ncpus=1");
        List<Request> altered = List.of(Samples.request("ncpus=2"));
        rig.offer(old, 1);
        rig.offer(new Candidate(old.job(), 2, old.holder(), old.rank(), 0, Instant.EPOCH, altered), 1);
        rig.offer(old, 1);

        rig.end(running);

        assertThat(rig.allocations(old.job())).extracting(Allocation::execVnode).containsExactly("(n1:ncpus=2)");
        assertThat(rig.sent(JobCommand.Start.class).get(1).version()).isEqualTo(2);
    }

    @Test
    void aWithdrawnJobDoesNotStartAndLeavesNothingBehind() {
        JobId running = rig.submit(WHOLE_NODE);
        JobId job = rig.submit("ncpus=1");

        rig.send(new SchedulerCommand.Withdraw(job));
        rig.end(running);

        assertThat(rig.started()).containsExactly(running);
        assertThat(rig.rows().values())
                .doesNotHaveAnyElementsOfTypes(SchedulerRow.OpenOffer.class, SchedulerRow.ClassNote.class);
    }

    @Test
    void aLongPassGoesOnLaterAndNoNewJobOvertakes() {
        int cpus = 2 * SchedulingPass.STARTS_PER_STEP + 10;
        rig.put(Samples.node("n1", "ncpus=" + cpus + " mem=8gb"));
        JobId array = rig.submitArray(1_000_000, "ncpus=1");
        assertThat(rig.allocations(array)).hasSize(SchedulingPass.STARTS_PER_STEP);

        JobId later = rig.submit("select=1:ncpus=1:mem=1gb");
        rig.settle();

        assertThat(rig.allocations(array)).hasSize(cpus);
        assertThat(rig.fate(later)).startsWith("Not Running: Insufficient amount of resource: ncpus");
    }

    @Test
    void aJobThatJoinsABlockedClassWritesOneEventAndHasItsComment() {
        rig.submit(WHOLE_NODE);
        JobId first = rig.submit("ncpus=1 walltime=10");
        Candidate second = Samples.candidate(JobId.of(9), Samples.holder("workq", "bob"), "ncpus=1 walltime=20");

        Outcome outcome = rig.send(new SchedulerCommand.Offer(second, 1));

        assertThat(SchedulerRig.eventsOf(outcome)).containsExactly(new SchedulerEvent.Offered(second, 1));
        assertThat(rig.fate(second.job())).startsWith("Not Running").isEqualTo(rig.fate(first));
    }

    @Test
    void aReasonIsWrittenOnlyWhenItChanges() {
        rig.submit("ncpus=1");
        JobId ending = rig.submit("ncpus=3");
        JobId large = rig.submit(WHOLE_NODE);
        JobId next = rig.submit("ncpus=3");
        rig.settle();
        int before = rig.events().size();

        rig.end(ending);
        rig.settle();
        assertThat(rig.events().stream().skip(before).map(EventRecord::event))
                .doesNotHaveAnyElementsOfTypes(SchedulerEvent.Explained.class);

        rig.end(next);
        rig.settle();
        assertThat(rig.fate(large)).endsWith("(R: 4 A: 3 T: 4)");
    }

    @Test
    void everyOneOfManyClassesGetsItsReasonAfterAChange() {
        rig.server("scheduling=False");
        List<JobId> jobs = IntStream.range(0, 300)
                .mapToObj(extra -> rig.submit("ncpus=" + (5 + extra)))
                .toList();

        rig.server("");
        rig.settle();

        assertThat(jobs).allSatisfy(job -> assertThat(rig.fate(job)).startsWith("Can Never Run"));
    }

    @Test
    void aJobThatNeedsNoCpuStartsOnAFullNode() {
        rig.submit(WHOLE_NODE);
        JobId first = rig.submit("select=1:ncpus=0:mem=8gb");
        JobId second = rig.submit("select=1:ncpus=0:mem=8gb");

        rig.end(first);

        assertThat(rig.fate(second)).isEqualTo("(n1:ncpus=0:mem=8388608kb)");
    }
}
