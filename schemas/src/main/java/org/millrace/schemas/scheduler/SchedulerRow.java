package org.millrace.schemas.scheduler;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.millrace.schemas.envelope.Row;
import org.millrace.schemas.node.Node;

/** What a scheduler stores. */
public sealed interface SchedulerRow extends Row {
    record KnownNode(Node node) implements SchedulerRow {}

    /** @param since when it was allocated, from which its walltime counts */
    record LedgerEntry(Holding holding, Instant since) implements SchedulerRow {}

    /** The next number of a series. */
    record NextNumber(long value) implements SchedulerRow {}

    /**
     * @param starts how many more may be proposed
     * @param awaitingGrant how many starts are set aside until admission replies
     * @param firstAllocation allocations with lower ids came from earlier offers
     * @param deferred the requests whose {@code alt_wait} is not over
     */
    record OpenOffer(Candidate candidate, int starts, int awaitingGrant, long firstAllocation, List<Integer> deferred)
            implements SchedulerRow {}

    record CurrentGrouping(Grouping grouping) implements SchedulerRow {}

    /** @param denial why admission refused the class a grant, for as long as that stands */
    record ClassNote(
            long number,
            ClassKey key,
            WaitReason reason,
            @Nullable WaitReason denial) implements SchedulerRow {}

    /** Present while some waiting requests have not been tried since the last change. */
    record UnfinishedPass() implements SchedulerRow {}

    record ReviewDue(Instant at) implements SchedulerRow {}

    record ReviewUnderWay(Turn through, Instant since) implements SchedulerRow {}
}
