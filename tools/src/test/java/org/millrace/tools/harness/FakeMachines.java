package org.millrace.tools.harness;

import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.provision.CallResult;
import org.millrace.schemas.provision.Provision;
import org.millrace.schemas.provision.ProvisionCommand;

/** Hosts that really have values, and a server whose hooks change them slowly and unreliably. */
final class FakeMachines {
    private static final String BROKEN = "neither";

    private record RunningHook(Provision call, CallResult.Kind kind, Instant endsAt) {}

    private record Reboot(Map<String, String> values, Instant overAt) {}

    private final SimulatedCluster cluster;
    private final Random random;
    private final Map<String, FakeAgent> agents = new TreeMap<>();
    private final Map<String, Map<String, String>> values = new TreeMap<>();
    private final Map<String, Provision> asked = new TreeMap<>();
    private final Map<String, RunningHook> running = new TreeMap<>();
    private final Map<String, Reboot> reboots = new TreeMap<>();
    private final Set<String> answered = new HashSet<>();
    private Consumer<Provision> beforeChange = call -> {};
    private boolean faulty = true;

    FakeMachines(SimulatedCluster cluster, Random random, List<FakeAgent> hosts) {
        this.cluster = cluster;
        this.random = random;
        hosts.forEach(agent -> {
            agents.put(agent.host(), agent);
            values.put(agent.host(), new TreeMap<>());
        });
    }

    void beforeEachChange(Consumer<Provision> check) {
        beforeChange = check;
    }

    Map<String, String> valuesOf(String host) {
        return Objects.requireNonNull(values.get(host));
    }

    void stopFailing() {
        faulty = false;
    }

    /** The hooks die with it, wherever they had got to. */
    void killServer() {
        asked.clear();
        running.clear();
    }

    void work() {
        for (String host : agents.keySet()) {
            Optional.ofNullable(reboots.get(host))
                    .filter(reboot -> isPast(reboot.overAt()))
                    .ifPresent(any -> comeBack(host));
            RunningHook hook = running.get(host);
            if (hook == null) {
                attend(host);
            } else if (isPast(hook.endsAt())) {
                running.remove(host);
                finish(hook);
            }
        }
    }

    private boolean isPast(Instant time) {
        return !time.isAfter(cluster.now());
    }

    /** Like a server, it learns of work from a projection that lags, and runs a hook only behind the read barrier. */
    private void attend(String host) {
        Provision now = cluster.truth().nodeIndex().provisions().get(host);
        Provision mine = asked.get(host);
        if (mine != null && now != null && now.ticket().equals(mine.ticket())) {
            if (now.calls() == mine.calls()) {
                return;
            }
            if (now.isMaking(mine.ticket(), mine.calls() + 1)) {
                asked.remove(host);
                start(now);
                return;
            }
        }
        asked.remove(host);
        Provision seen = cluster.gateway().nodeIndex().provisions().get(host);
        if (seen != null && seen.needsServer() && seen.equals(now) && !isAnswered(seen)) {
            asked.put(host, seen);
            cluster.report(Address.node(host), new ProvisionCommand.BeginCall(host, seen.ticket(), seen.calls() + 1));
        }
    }

    private boolean isAnswered(Provision call) {
        return call.stage() == Provision.Stage.CALLING && answered.contains(nameOf(call));
    }

    private static String nameOf(Provision call) {
        return call.vnode() + " " + call.ticket() + " " + call.calls();
    }

    private void start(Provision call) {
        int dice = faulty ? random.nextInt(20) : 2 + random.nextInt(18);
        CallResult.Kind kind = switch (dice) {
            case 0 -> CallResult.Kind.REFUSED;
            case 1 -> CallResult.Kind.FAILED;
            default -> dice % 2 == 0 ? CallResult.Kind.DONE : CallResult.Kind.DONE_AFTER_REBOOT;
        };
        if (kind != CallResult.Kind.REFUSED) {
            beforeChange.accept(call);
            call.latestCall()
                    .values()
                    .keySet()
                    .forEach(resource -> valuesOf(call.vnode()).put(resource, BROKEN));
        }
        running.put(call.vnode(), new RunningHook(call, kind, cluster.now().plusSeconds(random.nextInt(3))));
    }

    private void finish(RunningHook hook) {
        Provision call = hook.call();
        boolean takes = !faulty || random.nextInt(12) > 0;
        SortedMap<String, String> report = new TreeMap<>();
        if (hook.kind() == CallResult.Kind.DONE) {
            beforeChange.accept(call);
            if (takes) {
                valuesOf(call.vnode()).putAll(call.latestCall().values());
            }
            report.putAll(valuesOf(call.vnode()));
        } else if (hook.kind() == CallResult.Kind.DONE_AFTER_REBOOT && takes) {
            beforeChange.accept(call);
            Objects.requireNonNull(agents.get(call.vnode())).fallSilent();
            reboots.put(
                    call.vnode(),
                    new Reboot(call.latestCall().values(), cluster.now().plusSeconds(2 + random.nextInt(3))));
        }
        answered.add(nameOf(call));
        cluster.report(
                Address.node(call.vnode()),
                new ProvisionCommand.EndCall(
                        call.vnode(), call.ticket(), call.calls(), new CallResult(hook.kind(), "by lot", report)));
    }

    private void comeBack(String host) {
        valuesOf(host).putAll(Objects.requireNonNull(reboots.remove(host)).values());
        Objects.requireNonNull(agents.get(host)).connect();
    }
}
