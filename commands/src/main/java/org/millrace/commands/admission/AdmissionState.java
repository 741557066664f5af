package org.millrace.commands.admission;

import org.millrace.commands.admission.count.QueuedCounts;
import org.millrace.commands.admission.job.JobNumbers;
import org.millrace.commands.admission.job.Reviews;
import org.millrace.commands.admission.job.Submissions;
import org.millrace.commands.admission.manage.Management;
import org.millrace.commands.admission.manage.PostponedChanges;
import org.millrace.commands.admission.partition.PartitionState;
import org.millrace.commands.admission.reservation.Admissions;
import org.millrace.commands.admission.reservation.ReservationQueues;
import org.millrace.commands.pool.PoolState;
import org.millrace.commands.slot.SlotState;
import org.millrace.commands.token.Tokens;
import org.millrace.model.config.Config;
import org.millrace.owner.table.Store;
import org.millrace.schemas.admission.AdmissionEvent.JobAdmitted;
import org.millrace.schemas.admission.AdmissionEvent.RevisionApproved;

/** Admission's store, in its parts. The configuration is not among them, as every shard has that. */
public final class AdmissionState {
    private final JobNumbers numbers;
    private final QueuedCounts counts;
    private final PostponedChanges postponed;
    private final PoolState pools;
    private final SlotState slots;
    private final Tokens tokens;
    private final PartitionState partitions;

    AdmissionState(Store store) {
        numbers = new JobNumbers(store);
        counts = new QueuedCounts(store);
        postponed = new PostponedChanges(store);
        pools = new PoolState(store);
        slots = new SlotState(store);
        tokens = new Tokens(store);
        partitions = new PartitionState(store);
    }

    /** Every job so far has a lower number. */
    public long nextJobNumber(Config config) {
        return numbers.nextNumber(config);
    }

    public QueuedCounts counts() {
        return counts;
    }

    public PoolState pools() {
        return pools;
    }

    public SlotState slots() {
        return slots;
    }

    public Tokens tokens() {
        return tokens;
    }

    public PartitionState partitions() {
        return partitions;
    }

    PostponedChanges postponed() {
        return postponed;
    }

    Management management() {
        return new Management(counts, postponed, pools, slots, partitions);
    }

    Submissions submissions() {
        return new Submissions(numbers, counts);
    }

    Reviews reviews() {
        return new Reviews(numbers, counts);
    }

    Admissions reservations() {
        return new Admissions(numbers, counts, reservationQueues());
    }

    ReservationQueues reservationQueues() {
        return new ReservationQueues(counts, pools);
    }

    void useNumber(long number) {
        numbers.useNumber(number);
    }

    void admitted(JobAdmitted event) {
        numbers.use(event.job().number(), event.rank());
        counts.add(event.tally());
    }

    void approved(RevisionApproved event) {
        if (event.newRank() != null) {
            numbers.useRank(event.newRank());
        }
        event.differences().forEach(counts::add);
    }
}
