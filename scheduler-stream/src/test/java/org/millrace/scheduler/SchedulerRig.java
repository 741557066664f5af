package org.millrace.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.SortedMap;
import java.util.stream.IntStream;
import org.millrace.model.access.Identity;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.job.JobId;
import org.millrace.owner.MemoryShard;
import org.millrace.owner.Outcome;
import org.millrace.scheduler.state.SchedulerState;
import org.millrace.schemas.admission.Tally;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.envelope.CommandRecord;
import org.millrace.schemas.envelope.CommonCommand;
import org.millrace.schemas.envelope.CommonEvent;
import org.millrace.schemas.envelope.Event;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.envelope.Row;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.Candidate;
import org.millrace.schemas.scheduler.Holding;
import org.millrace.schemas.scheduler.SchedulerCommand;

/** One scheduler on the heap, with a record of what it sends. Its messages to itself wait until it is settled. */
final class SchedulerRig {
    private static final ShardId SHARD = ShardId.scheduler(Address.DEFAULT_PARTITION);

    private final MemoryShard<SchedulerState> shard = new MemoryShard<>(new SchedulerOwner(), SHARD, Layout.DEFAULT);
    private final Deque<CommandRecord> toSelf = new ArrayDeque<>();
    private final List<CommandRecord> sent = new ArrayList<>();
    private final List<EventRecord> events = new ArrayList<>();
    private Instant now = Instant.EPOCH;
    private boolean restartsAlways;
    private long lastJob;
    private int lastRequest;

    /** Nodes n1, n2 and so on, each with 4 CPUs and 8 GB, and a started queue workq. */
    SchedulerRig(int nodes) {
        send(new CommonCommand.Configure(Samples.RESOURCES, List.of()));
        server("");
        queue("workq", "");
        IntStream.rangeClosed(1, nodes).forEach(number -> put(Samples.node("n" + number, "ncpus=4 mem=8gb")));
    }

    void restartBeforeEveryStep() {
        restartsAlways = true;
    }

    Outcome server(String attributes) {
        return configure(Samples.object(ObjectKind.SERVER, "head", "scheduling=True " + attributes));
    }

    Outcome queue(String name, String attributes) {
        return configure(Samples.object(ObjectKind.QUEUE, name, "queue_type=Execution started=True " + attributes));
    }

    Outcome put(Node node) {
        return send(new SchedulerCommand.UpdateNode(node));
    }

    JobId submit(String... requests) {
        return submit(Samples.holder("workq", "alice"), requests);
    }

    JobId submit(Tally.Holder holder, String... requests) {
        return offer(Samples.candidate(JobId.of(++lastJob), holder, requests), 1);
    }

    JobId submitArray(int subjobs, String... requests) {
        return offer(Samples.candidate(JobId.ofArray(++lastJob), Samples.holder("workq", "alice"), requests), subjobs);
    }

    JobId offer(Candidate candidate, int starts) {
        send(new SchedulerCommand.Offer(candidate, starts));
        return candidate.job();
    }

    Outcome end(JobId job) {
        return send(new SchedulerCommand.Free(
                allocations(job).stream().map(Allocation::id).toList()));
    }

    Outcome send(Command command) {
        return handle(new CommandRecord(null, true, command));
    }

    /** Sends a command that somebody waits on, as when another owner hands it over. */
    Outcome ask(Command command) {
        Identity root = new Identity("root", "head", List.of("root"));
        return handle(new CommandRecord(new Origin(root, "r" + ++lastRequest, now.plusSeconds(60)), true, command));
    }

    /** Lets it finish its pass and its review. */
    void settle() {
        // Iterations never end.
        while (!toSelf.isEmpty()
                || shard.nextDeadline().filter(now.plusSeconds(60)::isAfter).isPresent()) {
            if (toSelf.isEmpty()) {
                now = shard.nextDeadline().orElseThrow();
                send(new CommonCommand.Tick());
            } else {
                handle(toSelf.remove());
            }
        }
    }

    /** Lets so much time go by, with all that falls due in it. */
    void pass(long seconds) {
        Instant until = now.plusSeconds(seconds);
        while (!toSelf.isEmpty()
                || shard.nextDeadline().filter(due -> !due.isAfter(until)).isPresent()) {
            if (toSelf.isEmpty()) {
                now = Collections.max(List.of(now, shard.nextDeadline().orElseThrow()));
                send(new CommonCommand.Tick());
            } else {
                handle(toSelf.remove());
            }
        }
        now = until;
    }

    /** What the ledger holds for a job, oldest first. */
    List<Allocation> allocations(JobId job) {
        return state().ledger().holdings().stream()
                .filter(holding -> holding.job().equals(job))
                .map(Holding::allocation)
                .toList();
    }

    /** Its {@code exec_vnode} if it has an allocation, else its comment. */
    String fate(JobId job) {
        return allocations(job).stream()
                .findFirst()
                .map(Allocation::execVnode)
                .or(() -> state().comment(job))
                .orElse("");
    }

    /** The jobs of all proposed starts, in order. */
    List<JobId> started() {
        return sent(JobCommand.Start.class).stream().map(JobCommand.Start::job).toList();
    }

    <C extends Command> List<C> sent(Class<C> type) {
        return sent.stream()
                .map(CommandRecord::command)
                .filter(type::isInstance)
                .map(type::cast)
                .toList();
    }

    List<EventRecord> events() {
        return events;
    }

    SchedulerState state() {
        return shard.state().own();
    }

    SortedMap<String, Row> rows() {
        return shard.rows();
    }

    static List<Event> eventsOf(Outcome outcome) {
        return outcome.events().stream().map(EventRecord::event).toList();
    }

    static List<Answer> answersOf(Outcome outcome) {
        return eventsOf(outcome).stream()
                .filter(CommonEvent.Answered.class::isInstance)
                .map(event -> ((CommonEvent.Answered) event).answer())
                .toList();
    }

    Outcome configure(ConfigObject object) {
        return send(new CommonCommand.Configure(List.of(object), List.of()));
    }

    private Outcome handle(CommandRecord input) {
        if (restartsAlways) {
            shard.restart();
        }
        Outcome outcome = shard.handle(input, now);
        assertThat(outcome.failure()).isNull();
        events.addAll(outcome.events());
        outcome.messages().forEach(message -> (message.to().equals(SHARD) ? toSelf : sent).add(message.record()));
        return outcome;
    }
}
