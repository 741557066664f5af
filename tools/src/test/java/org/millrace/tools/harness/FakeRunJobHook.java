package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.millrace.ifl.call.Call;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Verb;
import org.millrace.projections.AwaitedVerdict;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.job.Clearance;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.scheduler.Allocation;

/** A server that judges starts by lot, from a projection that lags, and sends its verdicts again and again. */
final class FakeRunJobHook {
    private final SimulatedCluster cluster;
    private final Random random;
    private final Set<String> accepted = new HashSet<>();
    private boolean enabled;

    FakeRunJobHook(SimulatedCluster cluster, Random random) {
        this.cluster = cluster;
        this.random = random;
    }

    void enable() {
        List<Setting> settings = List.of(Setting.set("event", "runjob"), Setting.set("script", "cGFzcwo="));
        cluster.complete(SimulatedCluster.ROOT, new Call.Manage(Verb.CREATE, ObjectKind.HOOK, "gate", settings));
        enabled = true;
    }

    void judge() {
        for (long job : cluster.gateway().jobsAwaitingVerdicts()) {
            AwaitedVerdict awaited = cluster.gateway().awaitedVerdict(job).orElseThrow();
            if (enabled && random.nextInt(5) == 0) {
                cluster.report(Address.job(job), awaited.rejected("not now"));
            } else {
                accepted.add(nameOf(awaited.start().allocation()));
                cluster.report(Address.job(job), awaited.accepted(Clearance.UNCHANGED));
            }
        }
    }

    /** Checks that nothing started without leave, then deletes the hook and lets through the starts that still wait. */
    void remove() {
        if (!enabled) {
            return;
        }
        assertThat(cluster.shards().stream()
                        .flatMap(shard -> shard.events().stream())
                        .map(EventRecord::event))
                .filteredOn(JobEvent.Started.class::isInstance)
                .allMatch(event -> accepted.contains(nameOf(((JobEvent.Started) event).allocation())), "was accepted");
        cluster.complete(SimulatedCluster.ROOT, new Call.Manage(Verb.DELETE, ObjectKind.HOOK, "gate", List.of()));
        enabled = false;
        for (int round = 0; !cluster.gateway().jobsAwaitingVerdicts().isEmpty(); round++) {
            assertThat(round).as("rounds of verdicts").isLessThan(1000);
            judge();
            cluster.settle();
        }
    }

    private static String nameOf(Allocation allocation) {
        return allocation.partition() + " " + allocation.id();
    }
}
