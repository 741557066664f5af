package org.millrace.commands.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.millrace.commands.admission.AdmissionOwner;
import org.millrace.commands.admission.AdmissionState;
import org.millrace.commands.job.state.JobState;
import org.millrace.model.access.Identity;
import org.millrace.model.job.JobId;
import org.millrace.owner.MemoryShard;
import org.millrace.owner.Outcome;
import org.millrace.owner.Outcome.Message;
import org.millrace.owner.ShardState;
import org.millrace.owner.table.MemoryStore;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.envelope.CommandRecord;
import org.millrace.schemas.envelope.CommonCommand;
import org.millrace.schemas.envelope.CommonEvent;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.envelope.OwnerKind;
import org.millrace.schemas.envelope.Row;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.envelope.UserCommand;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.JobRow;
import org.millrace.schemas.mail.Letter;
import org.millrace.schemas.mail.MailEvent;

/** Admission and three job shards, with a clock and the messages between them. A dead letter fails the test. */
final class Shards {
    static final Layout LAYOUT = new Layout(3, 1);
    private static final ShardId SCHEDULER = ShardId.scheduler(Address.DEFAULT_PARTITION);
    private static final ShardId OUTSIDE = ShardId.nodes(0);

    final MemoryShard<AdmissionState> admission = new MemoryShard<>(new AdmissionOwner(), ShardId.ADMISSION, LAYOUT);
    final FakeLedger ledger = new FakeLedger();
    final Map<ShardId, MemoryShard<JobState>> jobShards = new LinkedHashMap<>();
    final Map<ShardId, List<EventRecord>> logs = new LinkedHashMap<>();
    final List<JobEvent> events = new ArrayList<>();
    final List<Letter> letters = new ArrayList<>();
    final Map<JobId, Job> history = new HashMap<>();
    Instant now = Instant.parse("2030-01-01T00:00:00Z");
    int mostEventsInAStep;

    private final Map<ShardId, MemoryStore> replicaStores = new HashMap<>();
    private final Map<ShardId, ShardState<JobState>> replicas = new HashMap<>();
    private final Map<List<ShardId>, Deque<CommandRecord>> channels = new LinkedHashMap<>();
    private final Map<String, Answer> answers = new HashMap<>();
    private int requests;

    Shards() {
        for (ShardId id : LAYOUT.shards(OwnerKind.JOBS)) {
            MemoryStore store = new MemoryStore();
            jobShards.put(id, new MemoryShard<>(new JobOwner(), id, LAYOUT));
            replicaStores.put(id, store);
            replicas.put(id, new ShardState<>(new JobOwner(), store));
            logs.put(id, new ArrayList<>());
        }
    }

    /** Queues a request and returns its id. */
    String post(Identity caller, Address to, Command command) {
        String request = "request-" + ++requests;
        Origin origin = new Origin(caller, request, now.plus(Duration.ofDays(1)));
        enqueue(OUTSIDE, LAYOUT.shardOf(to), new CommandRecord(origin, !(command instanceof UserCommand), command));
        return request;
    }

    /** Queues a message that nobody waits for. */
    void post(long job, Command command) {
        enqueue(SCHEDULER, LAYOUT.shardOf(Address.job(job)), new CommandRecord(null, true, command));
    }

    Optional<Answer> answer(String request) {
        return Optional.ofNullable(answers.get(request));
    }

    /** Delivers the next message of one of the channels that have any. False if none has. */
    boolean deliver(int choice) {
        List<List<ShardId>> busy = List.copyOf(channels.keySet());
        if (busy.isEmpty()) {
            return false;
        }
        List<ShardId> channel = busy.get(choice % busy.size());
        CommandRecord record = channels.get(channel).remove();
        channels.values().removeIf(Deque::isEmpty);
        handle(channel.get(1), record);
        return true;
    }

    /** Delivers every message and every tick that is due. */
    void settle() {
        for (int steps = 0; deliver(0) || tickOne(); steps++) {
            assertThat(steps).as("steps before the shards come to rest").isLessThan(100_000);
        }
    }

    JobState state(long job) {
        return jobShards.get(LAYOUT.shardOf(Address.job(job))).state().own();
    }

    List<Job> allJobs() {
        return jobShards.values().stream()
                .flatMap(shard -> shard.state().own().all().stream())
                .toList();
    }

    /** The rows that are about jobs. */
    List<Row> jobRows() {
        return jobShards.values().stream()
                .flatMap(shard -> shard.rows().values().stream())
                .filter(JobRow.class::isInstance)
                .toList();
    }

    void assertThatEventsGiveTheSameRows() {
        jobShards.forEach(
                (id, shard) -> assertThat(replicaStores.get(id).rows()).isEqualTo(shard.rows()));
    }

    private boolean tickOne() {
        for (Map.Entry<ShardId, MemoryShard<JobState>> shard : jobShards.entrySet()) {
            if (shard.getValue().nextDeadline().filter(due -> !due.isAfter(now)).isPresent()) {
                handle(shard.getKey(), new CommandRecord(null, true, new CommonCommand.Tick()));
                return true;
            }
        }
        return false;
    }

    private void handle(ShardId to, CommandRecord record) {
        if (to.equals(SCHEDULER)) {
            ledger.receive(record.command())
                    .ifPresent(start -> enqueue(
                            SCHEDULER,
                            LAYOUT.shardOf(Address.job(start.job().number())),
                            new CommandRecord(record.origin(), true, start)));
        } else if (!to.equals(OUTSIDE)) {
            Outcome outcome = (to.equals(ShardId.ADMISSION) ? admission : jobShards.get(to)).handle(record, now);
            assertThat(outcome.failure())
                    .as("the failure of %s", record.command())
                    .isNull();
            mostEventsInAStep = Math.max(mostEventsInAStep, outcome.events().size());
            outcome.events().forEach(event -> record(to, event));
            for (Message message : outcome.messages()) {
                enqueue(to, message.to(), message.record());
            }
        }
    }

    private void record(ShardId shard, EventRecord record) {
        if (record.event() instanceof MailEvent.LetterPosted posted) {
            letters.add(posted.letter().letter());
        }
        if (record.event() instanceof CommonEvent.Answered answered) {
            assertThat(answers.put(answered.requestId(), answered.answer()))
                    .as("an earlier answer")
                    .isNull();
        }
        ShardState<JobState> replica = replicas.get(shard);
        if (replica == null) {
            return;
        }
        if (record.event() instanceof JobEvent.Finished finished) {
            Job last = replica.own().get(finished.job()).finishedBy(finished, record.at());
            assertThat(history.put(finished.job(), last)).as("an earlier end").isNull();
        }
        if (record.event() instanceof JobEvent event) {
            events.add(event);
        }
        logs.get(shard).add(record);
        replica.apply(record);
    }

    private void enqueue(ShardId from, ShardId to, CommandRecord record) {
        channels.computeIfAbsent(List.of(from, to), channel -> new ArrayDeque<>())
                .add(record);
    }
}
