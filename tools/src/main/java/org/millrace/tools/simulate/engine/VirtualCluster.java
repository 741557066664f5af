package org.millrace.tools.simulate.engine;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.millrace.commands.admission.AdmissionOwner;
import org.millrace.commands.job.JobOwner;
import org.millrace.commands.job.state.JobState;
import org.millrace.commands.node.NodeOwner;
import org.millrace.model.access.Identity;
import org.millrace.model.config.Config;
import org.millrace.model.partition.Partitions;
import org.millrace.owner.MemoryShard;
import org.millrace.owner.Outcome;
import org.millrace.scheduler.SchedulerOwner;
import org.millrace.scheduler.state.SchedulerState;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.envelope.CommandRecord;
import org.millrace.schemas.envelope.CommonCommand;
import org.millrace.schemas.envelope.CommonEvent;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.envelope.Screening;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.partition.PartitionCommand;
import org.millrace.schemas.partition.PartitionEvent;
import org.millrace.schemas.scheduler.SchedulerCommand;
import org.millrace.tools.simulate.workload.TracedJob;

/** The real owners on the heap, under a clock that moves only when it is told to. Messages take no time. */
final class VirtualCluster {
    static final Layout LAYOUT = new Layout(1, 1);
    static final Identity ROOT = new Identity("root", TracedJob.HOST, List.of("root"));

    private static final CommandRecord TICK = new CommandRecord(null, true, new CommonCommand.Tick());

    private final MemoryShard<JobState> jobs = new MemoryShard<>(new JobOwner(), ShardId.jobs(0), LAYOUT);
    private final Map<ShardId, MemoryShard<?>> shards = new LinkedHashMap<>();
    private final Map<ShardId, MemoryShard<SchedulerState>> schedulers = new HashMap<>();
    private final Deque<Outcome.Message> messages = new ArrayDeque<>();
    private BiConsumer<ShardId, EventRecord> listener = (shard, event) -> {};
    private Instant now;
    private long requests;
    private @Nullable Answer answer;

    VirtualCluster(Instant start) {
        now = start;
        shards.put(ShardId.ADMISSION, new MemoryShard<>(new AdmissionOwner(), ShardId.ADMISSION, LAYOUT));
        shards.put(ShardId.jobs(0), jobs);
        shards.put(ShardId.nodes(0), new MemoryShard<>(new NodeOwner(), ShardId.nodes(0), LAYOUT));
        addScheduler(Partitions.DEFAULT);
    }

    /** In place of the one before. It hears of a step's events once all of them have been applied. */
    void listen(BiConsumer<ShardId, EventRecord> next) {
        listener = next;
    }

    Instant now() {
        return now;
    }

    void moveTo(Instant time) {
        now = time;
    }

    Config config() {
        return jobs.state().config();
    }

    JobState jobs() {
        return jobs.state().own();
    }

    SchedulerState scheduler(String partition) {
        return requireNonNull(schedulers.get(ShardId.scheduler(partition)))
                .state()
                .own();
    }

    /** Makes a request, and lets the cluster come to rest. */
    Answer ask(Identity caller, Address to, Command command) {
        Origin origin = new Origin(caller, Long.toString(requests++), now.plus(Duration.ofDays(1)))
                .screened(Screening.UNCHANGED);
        answer = null;
        messages.add(new Outcome.Message(LAYOUT.shardOf(to), to.key(), new CommandRecord(origin, true, command)));
        settle();
        return requireNonNull(answer, () -> "no answer to " + command);
    }

    /** It is delivered when the cluster next settles. */
    void post(Address to, Command command) {
        messages.add(new Outcome.Message(LAYOUT.shardOf(to), to.key(), new CommandRecord(null, true, command)));
    }

    void settle() {
        while (!messages.isEmpty()) {
            Outcome.Message message = messages.remove();
            handle(message.to(), withLaterFrees(message));
        }
    }

    Optional<Instant> nextDeadline() {
        return shards.values().stream()
                .flatMap(shard -> shard.nextDeadline().stream())
                .min(Comparator.naturalOrder());
    }

    void meetDeadlines() {
        shards.forEach((id, shard) -> {
            if (shard.nextDeadline().filter(due -> !due.isAfter(now)).isPresent()) {
                messages.add(new Outcome.Message(id, "", TICK));
            }
        });
        settle();
    }

    /** Runs that end together are given back together, so that the result does not hang on their order. */
    private CommandRecord withLaterFrees(Outcome.Message first) {
        if (!(first.record().command() instanceof SchedulerCommand.Free free)) {
            return first.record();
        }
        List<Long> allocations = new ArrayList<>(free.allocations());
        for (Iterator<Outcome.Message> rest = messages.iterator(); rest.hasNext(); ) {
            Outcome.Message later = rest.next();
            if (later.to().equals(first.to())) {
                if (!(later.record().command() instanceof SchedulerCommand.Free more)) {
                    break;
                }
                allocations.addAll(more.allocations());
                rest.remove();
            }
        }
        return new CommandRecord(null, true, new SchedulerCommand.Free(allocations));
    }

    private void handle(ShardId shard, CommandRecord command) {
        Outcome outcome = requireNonNull(shards.get(shard)).handle(command, now);
        if (outcome.failure() != null) {
            throw new IllegalStateException(
                    shard + " could not decide " + command.command() + ": " + outcome.failure());
        }
        messages.addAll(outcome.messages());
        for (EventRecord record : outcome.events()) {
            if (record.event() instanceof CommonEvent.Answered answered) {
                answer = answered.answer();
            } else if (record.event() instanceof PartitionEvent.PartitionsAwaited awaited) {
                awaited.request().partitions().forEach(this::addScheduler);
                post(
                        Address.ADMISSION,
                        new PartitionCommand.PublishPartitions(awaited.request().partitions()));
            }
            listener.accept(shard, record);
        }
    }

    private void addScheduler(String partition) {
        ShardId id = ShardId.scheduler(partition);
        shards.put(
                id,
                schedulers.computeIfAbsent(
                        id, first -> new MemoryShard<>(SchedulerOwner.withoutReviews(), id, LAYOUT)));
    }
}
