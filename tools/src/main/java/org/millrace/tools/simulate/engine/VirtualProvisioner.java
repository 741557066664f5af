package org.millrace.tools.simulate.engine;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import org.millrace.model.job.JobId;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.provision.CallResult;
import org.millrace.schemas.provision.ChangeTicket;
import org.millrace.schemas.provision.ProvisionCommand;
import org.millrace.schemas.provision.ProvisionEvent;

/** Plays the provision hook: every change succeeds, and takes as long as the scheduler expected. */
final class VirtualProvisioner {
    /** The settings of a hook that stands for all of a site's. It is never run. */
    static final Map<String, String> HOOK =
            Map.of("event", "provision", "provision_resources", "*", "script", "cGFzcwo=");

    private record Due(Instant at, ProvisionCommand.EndCall result) {}

    private final VirtualCluster cluster;
    private final Map<String, ChangeTicket> tickets = new HashMap<>();
    private final Map<String, Integer> calls = new HashMap<>();
    private final PriorityQueue<Due> dues = new PriorityQueue<>(Comparator.comparing(Due::at));

    VirtualProvisioner(VirtualCluster cluster) {
        this.cluster = cluster;
    }

    void follow(ProvisionEvent event) {
        String vnode = event.vnode();
        if (event instanceof ProvisionEvent.ProvisionQueued queued) {
            tickets.put(vnode, queued.ticket());
            calls.remove(vnode);
        } else if (event instanceof ProvisionEvent.HookCallDue due) {
            ChangeTicket ticket = requireNonNull(tickets.get(vnode));
            int number = calls.merge(vnode, 1, Integer::sum);
            cluster.post(Address.node(vnode), new ProvisionCommand.BeginCall(vnode, ticket, number));
            dues.add(new Due(
                    cluster.now().plus(number == 1 ? expectedTime(due.job()) : Duration.ZERO),
                    new ProvisionCommand.EndCall(vnode, ticket, number, CallResult.of(CallResult.Kind.DONE, ""))));
        }
    }

    Optional<Instant> nextEnd() {
        return Optional.ofNullable(dues.peek()).map(Due::at);
    }

    void endThoseDue() {
        while (nextEnd().filter(due -> !due.isAfter(cluster.now())).isPresent()) {
            ProvisionCommand.EndCall result = dues.remove().result();
            cluster.post(Address.node(result.vnode()), result);
            cluster.settle();
        }
    }

    private Duration expectedTime(JobId job) {
        return cluster.jobs()
                .find(job)
                .flatMap(Job::run)
                .map(run -> run.allocation().delay())
                .orElse(Duration.ZERO);
    }
}
