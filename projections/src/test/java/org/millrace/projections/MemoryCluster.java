package org.millrace.projections;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.millrace.commands.admission.AdmissionOwner;
import org.millrace.commands.job.JobOwner;
import org.millrace.commands.node.NodeOwner;
import org.millrace.model.access.Identity;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Verb;
import org.millrace.model.job.JobId;
import org.millrace.model.job.JobRef;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.owner.MemoryShard;
import org.millrace.owner.Outcome;
import org.millrace.owner.Owner;
import org.millrace.projections.accounting.AccountingRecord;
import org.millrace.scheduler.SchedulerOwner;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.envelope.CommandRecord;
import org.millrace.schemas.envelope.CommonCommand;
import org.millrace.schemas.envelope.CommonEvent;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.envelope.UserCommand;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.node.NodeCommand;
import org.millrace.schemas.payload.Payload;
import org.millrace.schemas.run.HostReport;
import org.millrace.schemas.run.ListedRun;
import org.millrace.schemas.run.RunEnd;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.Usage;

/** The real owners on the heap, with a read model that follows them. Tests play the users and the agents. */
final class MemoryCluster implements LiveFacts, EventLog, Listener {
    static final Identity ROOT = new Identity("root", "head", List.of("root"));
    static final Identity ALICE = new Identity("alice", "head", List.of("staff"));
    static final Identity BOB = new Identity("bob", "head", List.of("bob"));
    static final Instant START = Instant.parse("2026-03-01T12:00:00Z");
    static final Usage USED = new Usage(4711, 10_000, 5_000, 2048, 4096);

    final ReadModel model = new ReadModel(Layout.DEFAULT, this);
    final Map<ShardId, MemoryShard<?>> shards = new LinkedHashMap<>();
    final Map<ShardId, List<EventRecord>> events = new LinkedHashMap<>();
    final Map<RunId, Usage> samples = new HashMap<>();
    final List<String> payloadReads = new ArrayList<>();
    final List<String> heard = new ArrayList<>();
    final List<AccountingRecord> accounting = new ArrayList<>();
    int ownerLookUps;

    private Instant now = START;
    private int requests;

    /** With hosts n1 and n2, of 4 CPUs and 8gb each. */
    MemoryCluster() {
        for (ShardId id : Layout.DEFAULT.allShards()) {
            shards.put(id, shard(id));
            events.put(id, new ArrayList<>());
        }
        model.listen(this);
        deliver(Address.ADMISSION, new CommandRecord(origin(ROOT), true, new AdmissionCommand.Initialize("head")));
        List.of("n1", "n2").forEach(host -> agentHeard(host, host));
    }

    private static MemoryShard<?> shard(ShardId id) {
        Owner<?> owner = switch (id.kind()) {
            case ADMISSION -> new AdmissionOwner();
            case JOBS -> new JobOwner();
            case NODES -> new NodeOwner();
            case SCHEDULER -> new SchedulerOwner();
        };
        return new MemoryShard<>(owner, id, Layout.DEFAULT);
    }

    void agentHeard(String host, String vnode) {
        HostReport report = new HostReport(host, "first", "spool", 2, pairs("ncpus=4", "mem=8gb", "arch=linux"));
        tell(Address.node(vnode), new NodeCommand.AgentHeard(vnode, report, true));
    }

    /** Takes attributes as {@code NAME=VALUE} and resources as {@code -l NAME=VALUE}. */
    String submit(Identity user, String... settings) {
        Map<Boolean, List<String>> byKind =
                Arrays.stream(settings).collect(Collectors.partitioningBy(text -> text.startsWith("-l ")));
        String[] resources =
                byKind.get(true).stream().map(text -> text.substring(3)).toArray(String[]::new);
        SortedMap<String, String> attributes = pairs(byKind.get(false).toArray(String[]::new));
        return ask(
                user,
                new AdmissionCommand.Submit(
                        attributes, List.of(pairs(resources)), "/home", user.user() + "/" + requests));
    }

    void manage(Verb verb, ObjectKind kind, String name, String... settings) {
        List<Setting> changes = Arrays.stream(settings)
                .map(text -> text.split("=", 2))
                .map(parts -> Setting.set(parts[0], parts[1]))
                .toList();
        ask(
                ROOT,
                kind == ObjectKind.NODE
                        ? new NodeCommand.ManageNode(verb, name, changes)
                        : new AdmissionCommand.Manage(verb, kind, name, changes));
    }

    void delete(String job) {
        ask(ROOT, new JobCommand.Delete(ref(job), false, false));
    }

    /** Reports the end of the job's run, as the agent that has it listed. */
    void end(String job, int exitStatus) {
        for (Node node : model.nodes()) {
            for (ListedRun run : model.runsOf(node.host()).runs()) {
                if (run.id().job().at("head").equals(job)) {
                    RunEnd end = new RunEnd(run.id(), RunEnd.Outcome.EXITED, exitStatus, now, USED, true, "");
                    tell(Address.job(run.id().job().number()), new JobCommand.EndRun(node.host(), end));
                    return;
                }
            }
        }
        throw new AssertionError(job + " is on no agent's list");
    }

    void pass(Duration time) {
        now = now.plus(time);
        shards.forEach((id, shard) -> {
            while (shard.nextDeadline().filter(due -> !due.isAfter(now)).isPresent()) {
                deliver(new Outcome.Message(id, "", new CommandRecord(null, true, new CommonCommand.Tick())));
            }
        });
    }

    void turnClockBackTo(Instant earlier) {
        now = earlier;
    }

    String ask(Identity user, UserCommand command) {
        return deliver(command.address(), new CommandRecord(origin(user), false, command))
                .orElseThrow()
                .orThrow();
    }

    void tell(Address to, Command command) {
        deliver(to, new CommandRecord(null, true, command));
    }

    List<Status> list(Query query, Identity caller) {
        return model.query(query, caller).orThrow();
    }

    List<String> names(Query query) {
        return list(query, ALICE).stream().map(Status::name).toList();
    }

    /** The object's attributes as alice sees them, in order. */
    Map<String, String> show(ObjectKind kind, String name) {
        return values(list(Query.all(kind).named(List.of(name)).with(Query.Option.HISTORY), ALICE)
                .get(0));
    }

    Map<String, String> job(String id) {
        return show(ObjectKind.JOB, id);
    }

    static Map<String, String> values(Status status) {
        Map<String, String> values = new LinkedHashMap<>();
        status.attributes().forEach(attribute -> values.put(attribute.name(), attribute.value()));
        return values;
    }

    static JobRef ref(String job) {
        return JobRef.parse(job, server -> true);
    }

    static String subjob(String array, Object indices) {
        return array.replace("[]", "[" + indices + "]");
    }

    static SortedMap<String, String> pairs(String... settings) {
        SortedMap<String, String> pairs = new TreeMap<>();
        Arrays.stream(settings).map(text -> text.split("=", 2)).forEach(parts -> pairs.put(parts[0], parts[1]));
        return pairs;
    }

    private Origin origin(Identity user) {
        return new Origin(user, "request-" + requests++, now.plusSeconds(60));
    }

    private Optional<Answer> deliver(Address to, CommandRecord record) {
        return deliver(new Outcome.Message(Layout.DEFAULT.shardOf(to), to.key(), record));
    }

    private Optional<Answer> deliver(Outcome.Message first) {
        Deque<Outcome.Message> messages = new ArrayDeque<>(List.of(first));
        Answer answer = null;
        while (!messages.isEmpty()) {
            Outcome.Message message = messages.remove();
            Outcome outcome = shards.get(message.to()).handle(message.record(), now);
            assertThat(outcome.failure()).isNull();
            messages.addAll(outcome.messages());
            for (EventRecord event : outcome.events()) {
                events.get(message.to()).add(event);
                model.apply(message.to(), event);
                answer = event.event() instanceof CommonEvent.Answered answered ? answered.answer() : answer;
            }
        }
        return Optional.ofNullable(answer);
    }

    @Override
    public Optional<Usage> usage(RunId run) {
        return Optional.ofNullable(samples.get(run));
    }

    @Override
    public Optional<Payload> payload(String name) {
        payloadReads.add(name);
        return Optional.of(new Payload(new byte[0], List.of("/bin/sleep", "5"), pairs("TOKEN=007"), "-- /bin/sleep 5"));
    }

    @Override
    public String ownerOf(ShardId shard) {
        ownerLookUps++;
        return "owner-of-" + shard.family();
    }

    @Override
    public List<String> instances() {
        return List.of("b:1", "a:1");
    }

    @Override
    public Instant now() {
        return now;
    }

    @Override
    public void read(ShardId shard, Instant from, Instant to, Consumer<EventRecord> reader) {
        events.get(shard).stream()
                .filter(event -> !event.at().isBefore(from) && !event.at().isAfter(to))
                .forEach(reader);
    }

    @Override
    public void runsChanged(String host) {
        heard.add("runs " + host);
    }

    @Override
    public void jobChanged(JobId job) {
        heard.add("job " + job.at("head"));
    }

    @Override
    public void nodesChanged() {
        heard.add("nodes");
    }

    @Override
    public void payloadReleased(String name) {
        heard.add("released " + name);
    }

    @Override
    public void accounted(AccountingRecord record) {
        accounting.add(record);
    }
}
