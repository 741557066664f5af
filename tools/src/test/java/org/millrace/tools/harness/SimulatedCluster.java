package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.millrace.commands.admission.AdmissionOwner;
import org.millrace.commands.job.JobOwner;
import org.millrace.commands.node.NodeOwner;
import org.millrace.ifl.call.Call;
import org.millrace.model.access.Identity;
import org.millrace.owner.Outcome;
import org.millrace.owner.Owner;
import org.millrace.projections.ReadModel;
import org.millrace.scheduler.SchedulerOwner;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.envelope.CommandRecord;
import org.millrace.schemas.envelope.CommonCommand.Tick;
import org.millrace.schemas.envelope.CommonEvent.Answered;
import org.millrace.schemas.envelope.CommonEvent.Taken;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.envelope.UserCommand;
import org.millrace.schemas.partition.PartitionCommand;
import org.millrace.schemas.partition.PartitionEvent;
import org.millrace.schemas.registry.MemoryRegistry;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.gateway.CallTranslation;

/**
 * The real deciders on a virtual clock, with no more order than Kafka gives. Shards take turns at random, crash and
 * restart; what comes from clients and agents is delayed, shuffled and repeated. A seed fixes all of it.
 */
final class SimulatedCluster {
    static final Identity ROOT = new Identity("root", "head", List.of("root"));

    static final Layout LAYOUT = new Layout(3, 2);

    private record InFlight(Address to, CommandRecord command) {}

    private final Random random;
    private final Map<ShardId, SimulatedShard> shards = new LinkedHashMap<>();
    private final List<InFlight> network = new ArrayList<>();
    private final Map<String, Answer> answers = new HashMap<>();
    private final Map<String, Answer> promises = new HashMap<>();
    private final Follower truth = new Follower(LAYOUT, this::now);
    private final Follower gateway = new Follower(LAYOUT, this::now);
    private final Wire wire = new Wire(new MemoryRegistry());
    private final Set<ShardId> stalled = new HashSet<>();
    private Instant now = Instant.parse("2026-01-01T00:00:00Z");
    private int requests;
    private Runnable afterCommit = () -> {};

    SimulatedCluster(Random random) {
        this.random = random;
        for (Owner<?> owner :
                List.<Owner<?>>of(new AdmissionOwner(), new JobOwner(), new NodeOwner(), new SchedulerOwner())) {
            LAYOUT.shards(owner.kind()).forEach(id -> shards.put(id, new SimulatedShard(owner, id, LAYOUT, wire)));
        }
        shards.get(ShardId.ADMISSION)
                .append(new CommandRecord(origin(ROOT), true, new AdmissionCommand.Initialize("head")), now);
        settle();
    }

    Instant now() {
        return now;
    }

    /** Shows every commit at once. */
    ReadModel truth() {
        return truth.model();
    }

    /** Lags, as a server's projection does. */
    ReadModel gateway() {
        return gateway.model();
    }

    Collection<SimulatedShard> shards() {
        return shards.values();
    }

    /** Returns the request's id. */
    String request(Identity caller, Call call) {
        Origin origin = origin(caller);
        UserCommand command = call instanceof Call.SubmitJob submit
                ? CallTranslation.commandFor(submit.job(), caller.user() + "/" + origin.requestId())
                : new CallTranslation(truth().config()).commandFor(call);
        network.add(new InFlight(command.address(), new CommandRecord(origin, false, command)));
        return origin.requestId();
    }

    /** Makes a request that must succeed, and lets the cluster come to rest. */
    String complete(Identity caller, Call call) {
        String request = request(caller, call);
        settle();
        return answer(request).orElseThrow().orThrow();
    }

    Optional<Answer> answer(String request) {
        return Optional.ofNullable(answers.get(request));
    }

    void report(Address to, Command command) {
        network.add(new InFlight(to, new CommandRecord(null, true, command)));
    }

    private Origin origin(Identity caller) {
        return new Origin(caller, "r" + ++requests, now.plusSeconds(60));
    }

    /** One thing happens, somewhere. */
    void step() {
        SimulatedShard any = pick(List.copyOf(shards.values()));
        List<SimulatedShard> busy =
                shards.values().stream().filter(this::hasWork).toList();
        int dice = random.nextInt(100);
        if (dice < 20 && !network.isEmpty()) {
            deliver(dice < 4);
        } else if (dice < 45) {
            gateway.read(any, 1 + random.nextInt(20));
        } else if (dice < 46) {
            any.restart();
        } else if (dice < 48 && !busy.isEmpty()) {
            notePromises(pick(busy).crashInStep(now));
        } else if (!busy.isEmpty()) {
            commit(pick(busy));
        }
    }

    /** For a check that must see the shards' events in the order that they happened. */
    void afterEachCommit(Runnable check) {
        afterCommit = check;
    }

    /** The shard takes no turns until it is let go. Its input piles up. */
    void stall(ShardId shard, boolean stalling) {
        if (stalling) {
            stalled.add(shard);
        } else {
            stalled.remove(shard);
        }
    }

    private boolean hasWork(SimulatedShard shard) {
        return shard.hasInput() && !stalled.contains(shard.id());
    }

    /** As a server does. A message to a partition before this fails the test, as it would stop a stream. */
    private void createTopics(List<String> partitions) {
        partitions.stream()
                .map(ShardId::scheduler)
                .forEach(id -> shards.computeIfAbsent(
                        id, absent -> new SimulatedShard(new SchedulerOwner(), id, LAYOUT, wire)));
        report(Address.ADMISSION, new PartitionCommand.PublishPartitions(partitions));
    }

    private void deliver(boolean andAgainLater) {
        int index = random.nextInt(network.size());
        InFlight message = andAgainLater ? network.get(index) : network.remove(index);
        shards.get(LAYOUT.shardOf(message.to())).append(message.command(), now);
    }

    private void commit(SimulatedShard shard) {
        Outcome outcome = shard.step(now);
        notePromises(outcome);
        outcome.messages().forEach(message -> shards.get(message.to()).append(message.record(), now));
        for (EventRecord record : outcome.events()) {
            if (record.event() instanceof PartitionEvent.PartitionsAwaited awaited) {
                createTopics(awaited.request().partitions());
            }
            if (record.event() instanceof Answered answered) {
                Answer first = answers.computeIfAbsent(answered.requestId(), request -> answered.answer());
                assertThat(answered.answer())
                        .as("the answer to a repeat of %s", answered.requestId())
                        .isEqualTo(first)
                        .as("the answer to %s, which was promised", answered.requestId())
                        .isEqualTo(promises.getOrDefault(answered.requestId(), first));
            }
        }
        truth.catchUp(shard);
        afterCommit.run();
    }

    /** A caller may have heard them, whether or not the step is committed. */
    private void notePromises(Outcome outcome) {
        for (EventRecord record : outcome.events()) {
            if (record.event() instanceof Taken taken && taken.promised() != null) {
                promises.putIfAbsent(taken.requestId(), taken.promised());
            }
        }
    }

    void pass(Duration time) {
        now = now.plus(time);
        for (SimulatedShard shard : shards.values()) {
            if (shard.nextDeadline().filter(due -> !due.isAfter(now)).isPresent()) {
                shard.append(new CommandRecord(null, true, new Tick()), now);
            }
        }
    }

    /** Goes on, with the clock stopped, until no message is left anywhere. */
    void settle() {
        for (int steps = 0; !network.isEmpty() || shards.values().stream().anyMatch(this::hasWork); steps++) {
            assertThat(steps).as("steps without coming to rest").isLessThan(100_000);
            step();
        }
        catchGatewayUp();
    }

    /** The read barrier. */
    void catchGatewayUp() {
        shards.values().forEach(gateway::catchUp);
    }

    /** A new read model, fed every event, with the shards interleaved anew. */
    ReadModel replay() {
        Follower fresh = new Follower(LAYOUT, this::now);
        while (shards.values().stream().anyMatch(fresh::isBehind)) {
            fresh.read(pick(List.copyOf(shards.values())), 1 + random.nextInt(200));
        }
        return fresh.model();
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
