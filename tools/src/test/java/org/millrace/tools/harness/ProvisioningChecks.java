package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.status.Criterion;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.projections.Listener;
import org.millrace.schemas.provision.Provision;

/** What must hold of provisioning after every commit, from what users are shown and what the hosts really have. */
final class ProvisioningChecks {
    private static final Query PLACED = Query.all(ObjectKind.JOB)
            .with(Query.Option.SUBJOBS)
            .where(Criterion.is("job_state", "RSE"))
            .showing(List.of("substate", "exec_host", "schedselect"));
    private static final Pattern VALUE = Pattern.compile(":(aoe|bios|eoe)=(\\w+)");

    private final SimulatedCluster cluster;
    private final FakeMachines machines;
    private final int cap;
    private final Set<String> startedOnValues = new HashSet<>();
    private final Set<String> partitionsChanged = new HashSet<>();
    private boolean jobsChanged;
    private boolean capWasFelt;

    ProvisioningChecks(SimulatedCluster cluster, FakeMachines machines, int cap) {
        this.cluster = cluster;
        this.machines = machines;
        this.cap = cap;
        cluster.truth().listen(new Listener() {
            @Override
            public void runsChanged(String host) {
                jobsChanged = true;
            }
        });
        machines.beforeEachChange(this::noOtherJobIsThere);
        cluster.afterEachCommit(() -> {
            theCapHolds();
            if (jobsChanged) {
                jobsChanged = false;
                everyScriptHasItsValues();
            }
        });
    }

    /** A run in which nothing was at stake proves nothing. */
    void somethingWasAtStake() {
        assertThat(startedOnValues).isNotEmpty();
        assertThat(partitionsChanged).hasSize(2);
        assertThat(capWasFelt).isTrue();
    }

    private void theCapHolds() {
        Collection<Provision> all = cluster.truth().nodeIndex().provisions().values();
        long changing = all.stream()
                .filter(vnode -> vnode.stage() != Provision.Stage.WAITING)
                .count();
        assertThat(changing).as("vnodes in state provisioning").isLessThanOrEqualTo(cap);
        capWasFelt |= changing == cap && all.size() > cap;
    }

    private void noOtherJobIsThere(Provision call) {
        partitionsChanged.add(call.ticket().partition());
        assertThat(placed())
                .filteredOn(job -> hostsOf(job).contains(call.vnode()))
                .as("the jobs on %s as it changes for %s", call.vnode(), call.job())
                .allMatch(job -> job.name().equals(call.job().at("head")) && isWaiting(job));
    }

    private void everyScriptHasItsValues() {
        for (Status job : placed()) {
            Iterator<String> hosts = hostsOf(job).iterator();
            for (String chunks : isWaiting(job)
                    ? new String[0]
                    : job.get("schedselect").orElseThrow().split("\\+")) {
                for (int left = Integer.parseInt(chunks.split(":")[0]); left > 0; left--) {
                    String host = hosts.next();
                    VALUE.matcher(chunks).results().forEach(value -> {
                        startedOnValues.add(job.name());
                        assertThat(machines.valuesOf(host))
                                .as("%s under job %s", host, job.name())
                                .containsEntry(value.group(1), value.group(2));
                    });
                }
            }
        }
    }

    private List<Status> placed() {
        return cluster.truth().query(PLACED, SimulatedCluster.ROOT).orThrow().stream()
                .filter(job -> job.get("exec_host").isPresent())
                .toList();
    }

    private static boolean isWaiting(Status job) {
        return job.get("substate").orElseThrow().equals("71");
    }

    /** One for each chunk. */
    private static List<String> hostsOf(Status job) {
        return Stream.of(job.get("exec_host").orElseThrow().split("\\+"))
                .map(slot -> slot.replaceFirst("/.*", ""))
                .toList();
    }
}
