package org.millrace.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.millrace.model.job.JobId;
import org.millrace.model.partition.Partitions;
import org.millrace.model.policy.PolicySettings;
import org.millrace.model.request.Place;
import org.millrace.owner.ShardState;
import org.millrace.owner.table.MemoryStore;
import org.millrace.scheduler.backlog.RequestClass;
import org.millrace.scheduler.ledger.Ledger;
import org.millrace.scheduler.placement.Placer;
import org.millrace.scheduler.policy.SchedulingPolicy;
import org.millrace.scheduler.state.SchedulerState;
import org.millrace.scheduler.supply.NodeRank;
import org.millrace.schemas.admission.Tally;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.pool.Pool;
import org.millrace.schemas.pool.Shortage;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.Candidate;
import org.millrace.schemas.scheduler.Holding;
import org.millrace.schemas.scheduler.SchedulerCommand;
import org.millrace.schemas.scheduler.WaitReason;

/** Random histories of jobs, nodes, limits and grants. */
class SchedulerPropertyTest {
    private static final List<String> RESOURCES = List.of("ncpus", "mem", "ngpus");
    private static final List<String> PLACES =
            List.of("free", "free", "pack", "scatter", "vscatter", "excl", "scatter:exclhost", "shared");
    private static final List<String> SETTINGS =
            List.of("", "", "scheduling=False", "max_run=[u:PBS_GENERIC=3]", "resources_available.seats=3");
    private static final List<Node> NODES = List.of(
            Samples.node("n1", "ncpus=4 mem=8gb"),
            Samples.node("n2", "ncpus=4 mem=4gb ngpus=2"),
            Samples.vnode("v3", "big", "ncpus=2 mem=2gb ngpus=1"),
            Samples.vnode("v4", "big", "ncpus=2 mem=6gb ngpus=1"),
            Samples.node("n5", "ncpus=3 mem=4gb sharing=default_excl"));

    @Property(seed = "11", tries = 60)
    void nothingIsOvercommittedAndNoJobStartsMoreOftenThanOffered(@ForAll long seed) {
        History history = new History(seed, new SchedulerRig(0));
        for (int step = 0; step < 80; step++) {
            history.act();
            assertWithinCapacity(history.rig.state().ledger());
            assertNothingSharedThatMustNotBe(history.rig.state().ledger());
        }
        history.offered.forEach((job, starts) -> assertThat(history.rig.sent(JobCommand.Start.class).stream()
                        .filter(start -> start.job().equals(job))
                        .mapToInt(start -> start.allocations().size())
                        .sum())
                .isLessThanOrEqualTo(starts));
    }

    @Property(seed = "12", tries = 60)
    void nothingThatFitsIsLeftWaiting(@ForAll long seed) {
        History history = new History(seed, new SchedulerRig(0));
        for (int step = 0; step < 60; step++) {
            history.act();
            history.rig.settle();
            history.assertThatEveryWaitingJobIsBlocked();
        }
    }

    @Property(seed = "13", tries = 40)
    void restartsAndReplayChangeNothing(@ForAll long seed) {
        History steady = new History(seed, new SchedulerRig(0));
        History restarted = new History(seed, new SchedulerRig(0));
        restarted.rig.restartBeforeEveryStep();
        for (int step = 0; step < 80; step++) {
            steady.act();
            restarted.act();
        }
        MemoryStore replayed = new MemoryStore();
        steady.rig.events().forEach(new ShardState<>(new SchedulerOwner(), replayed)::apply);

        assertThat(restarted.rig.events()).isEqualTo(steady.rig.events());
        assertThat(restarted.rig.sent(Command.class)).isEqualTo(steady.rig.sent(Command.class));
        assertThat(replayed.rows()).isEqualTo(steady.rig.rows()).isEqualTo(restarted.rig.rows());
    }

    private static void assertWithinCapacity(Ledger ledger) {
        for (Node node : NODES) {
            for (String resource : RESOURCES) {
                long taken = ledger.holdings().stream()
                        .map(Holding::allocation)
                        .mapToLong(allocation -> allocation.total(resource, slotsOn(node, allocation)))
                        .sum();
                String capacity = node.attributes().getOrDefault("resources_available." + resource, "0");
                assertThat(taken)
                        .isEqualTo(ledger.loadOf(node.name()).assigned(resource))
                        .isLessThanOrEqualTo(Samples.CATALOG
                                .find(resource)
                                .orElseThrow()
                                .type()
                                .amount(capacity));
            }
        }
    }

    private static void assertNothingSharedThatMustNotBe(Ledger ledger) {
        List<String> devices = new ArrayList<>();
        List<String> positions = new ArrayList<>();
        for (Holding holding : ledger.holdings()) {
            positions.addAll(List.of(
                    holding.allocation().execHost().replaceAll("\\*\\d+", "").split("\\+")));
            for (Allocation.Slot slot : holding.allocation().slots()) {
                slot.gpus().forEach(device -> devices.add(slot.host() + "/" + device));
                NODES.stream()
                        .filter(node -> holding.sharing() == Place.Sharing.EXCLHOST
                                ? node.host().equals(slot.host())
                                : holding.sharing() == Place.Sharing.EXCL
                                        && node.name().equals(slot.vnode()))
                        .forEach(node -> assertThat(ledger.loadOf(node.name()).allocations())
                                .allMatch(id -> id == holding.id()));
            }
        }
        assertThat(devices).doesNotHaveDuplicates().allMatch(device -> device.matches(".*/[01]"));
        assertThat(positions).doesNotHaveDuplicates();
    }

    private static List<Allocation.Slot> slotsOn(Node node, Allocation allocation) {
        return allocation.slots().stream()
                .filter(slot -> slot.vnode().equals(node.name()))
                .toList();
    }

    private static final class History {
        private final Random random;
        private final SchedulerRig rig;
        private final SortedMap<JobId, Integer> offered = new TreeMap<>();
        private String settings = "";

        History(long seed, SchedulerRig rig) {
            this.random = new Random(seed);
            this.rig = rig;
            rig.queue("high", "Priority=5");
            NODES.forEach(rig::put);
        }

        void act() {
            switch (random.nextInt(12)) {
                case 0, 1, 2 -> offered.put(rig.submit(holder(), request()), 1);
                case 3 -> offered.put(rig.submit(holder(), request(), request()), 1);
                case 4 -> offered.put(rig.submitArray(4, request()), 4);
                case 5, 6, 7 -> settleOrFreeOne();
                case 8 -> rig.put(Samples.inState(any(NODES), random.nextInt(4) > 0, random.nextInt(4) == 0));
                case 9 -> {
                    settings = any(SETTINGS);
                    rig.server(settings);
                }
                case 10 -> rig.send(new SchedulerCommand.Withdraw(JobId.of(random.nextInt(30))));
                default -> {
                    rig.send(new SchedulerCommand.RetryGrants());
                    rig.settle();
                }
            }
        }

        /** Judges each job afresh, without the classes and indexes that the scheduler has been keeping. */
        void assertThatEveryWaitingJobIsBlocked() {
            MemoryStore copy = new MemoryStore();
            rig.rows().forEach(copy::put);
            ShardState<SchedulerState> fresh = new ShardState<>(new SchedulerOwner(), copy);
            SchedulingPolicy policy = new SchedulingPolicy(
                    fresh.config(),
                    Partitions.DEFAULT,
                    PolicySettings.of(fresh.config(), Partitions.DEFAULT, Instant.EPOCH));
            Ledger ledger = fresh.own().ledger();
            Placer placer = new Placer(ledger, Samples.CATALOG, NodeRank.BY_PRIORITY);
            for (JobId job : offered.keySet()) {
                List<RequestClass> classes = rig.state().backlog().classesOf(job);
                for (int request = 0; request < classes.size(); request++) {
                    Candidate candidate =
                            rig.state().backlog().offer(job).orElseThrow().candidate();
                    Optional<WaitReason> reason = policy.check(policy.applicant(candidate, request), ledger.running())
                            .or(classes.get(request)::denial);
                    reason = reason.isPresent() ? reason : placer.obstacle("pbs-default", candidate, request);
                    assertThat(reason).as("%s under '%s'", job, settings).isPresent();
                    assertThat(classes.get(request).reason()).isEqualTo(reason);
                }
            }
        }

        private void settleOrFreeOne() {
            List<Holding> holdings = List.copyOf(rig.state().ledger().holdings());
            if (holdings.isEmpty()) {
                return;
            }
            Holding holding = any(holdings);
            if (holding.grant() != Holding.GrantState.ASKED) {
                rig.send(new SchedulerCommand.Free(List.of(holding.id())));
            } else if (random.nextBoolean()) {
                rig.send(new SchedulerCommand.SettleGrants(List.of(holding.id()), List.of()));
            } else {
                Shortage shortage = new Shortage(Pool.ofServer("seats"), 1, 0, 3);
                rig.send(new SchedulerCommand.SettleGrants(
                        List.of(), List.of(new SchedulerCommand.Denial(holding.id(), shortage))));
            }
        }

        private Tally.Holder holder() {
            return Samples.holder(any(List.of("workq", "high")), any(List.of("alice", "bob")));
        }

        private String request() {
            String select = random.nextInt(4) == 0 ? chunk() + "+" + chunk() : chunk();
            return "select=" + select + " place=" + any(PLACES) + any(List.of("", "", " seats=1", " seats=2"));
        }

        private String chunk() {
            return any(List.of(1, 1, 2)) + ":ncpus=" + any(List.of(0, 1, 1, 2, 3))
                    + any(List.of("", "", ":mem=1gb", ":mem=7gb", ":ngpus=1", ":host=big"));
        }

        private <T> T any(List<T> choices) {
            return choices.get(random.nextInt(choices.size()));
        }
    }
}
