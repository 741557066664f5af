package org.millrace.commands.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.millrace.model.job.JobId;
import org.millrace.model.request.Chunk;
import org.millrace.model.request.Request;
import org.millrace.model.resource.ValueType;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.Allocation.Amount;
import org.millrace.schemas.scheduler.Allocation.Share;
import org.millrace.schemas.scheduler.Allocation.Slot;
import org.millrace.schemas.scheduler.Candidate;
import org.millrace.schemas.scheduler.SchedulerCommand;

/** A scheduler with room for everything, which proposes starts when told to. Chunk i goes to node n(i+1). */
final class FakeLedger {
    final SortedMap<Long, SchedulerCommand.Offer> offers = new TreeMap<>();
    final SortedSet<Long> allocated = new TreeSet<>();
    final List<SchedulerCommand.Shrink> shrinks = new ArrayList<>();
    private long lastAllocation;

    Optional<JobCommand.Start> receive(Command command) {
        if (command instanceof SchedulerCommand.Offer offer) {
            assertThat(offer.starts()).isPositive();
            offers.merge(offer.candidate().job().number(), offer, FakeLedger::combined);
        } else if (command instanceof SchedulerCommand.Withdraw withdraw) {
            offers.remove(withdraw.job().number());
        } else if (command instanceof SchedulerCommand.Free free) {
            free.allocations()
                    .forEach(id -> assertThat(allocated.remove(id))
                            .as("allocation %s was in use", id)
                            .isTrue());
        } else if (command instanceof SchedulerCommand.Shrink shrink) {
            shrinks.add(shrink);
        } else if (command instanceof SchedulerCommand.PlaceNow now) {
            return Optional.of(start(now.candidate(), 1, true));
        }
        return Optional.empty();
    }

    int offered(JobId job) {
        return offers.containsKey(job.number()) ? offers.get(job.number()).starts() : 0;
    }

    /** Uses up at most so many of the starts that were offered. */
    JobCommand.Start propose(long job, int most) {
        SchedulerCommand.Offer offer = offers.remove(job);
        assertThat(offer).as("an offer of job %s", job).isNotNull();
        if (offer.starts() > most) {
            offers.put(job, new SchedulerCommand.Offer(offer.candidate(), offer.starts() - most));
        }
        return start(offer.candidate(), Math.min(most, offer.starts()), false);
    }

    JobCommand.Start start(Candidate candidate, int count, boolean forced) {
        List<Allocation> allocations = Stream.generate(
                        () -> allocate(candidate.requests().get(0)))
                .limit(count)
                .toList();
        return new JobCommand.Start(candidate.job(), candidate.version(), allocations, forced);
    }

    private Allocation allocate(Request request) {
        List<Share> shares = new ArrayList<>();
        List<Slot> slots = new ArrayList<>();
        for (Chunk chunk : request.chunks()) {
            List<Amount> amounts = new ArrayList<>();
            chunk.value("ncpus").ifPresent(value -> amounts.add(new Amount("ncpus", Long.parseLong(value), value)));
            chunk.value("mem").ifPresent(value -> amounts.add(new Amount("mem", ValueType.SIZE.amount(value), value)));
            shares.add(new Share(amounts));
            for (int i = 0; i < chunk.count(); i++) {
                slots.add(new Slot("n" + (slots.size() + 1), null, slots.size(), shares.size() - 1, 0, List.of()));
            }
        }
        allocated.add(++lastAllocation);
        return new Allocation(Address.DEFAULT_PARTITION, lastAllocation, 0, "spool", shares, slots);
    }

    private static SchedulerCommand.Offer combined(SchedulerCommand.Offer left, SchedulerCommand.Offer next) {
        assertThat(next.candidate().version())
                .isGreaterThanOrEqualTo(left.candidate().version());
        boolean adds = next.candidate().version() == left.candidate().version();
        return adds ? new SchedulerCommand.Offer(left.candidate(), left.starts() + next.starts()) : next;
    }
}
