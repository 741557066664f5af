package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.tools.harness.PartitionedSite.assertRefused;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Endpoint;
import org.millrace.model.access.Identity;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Verb;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.model.status.TraceLine;
import org.millrace.tools.pbs.FakeCaller;
import org.millrace.tools.pbs.control.ControlCommands;

/** The order of jobs as an admin sets it, through every owner. */
class OrderSettingsTest {
    private static final Identity ALICE = new Identity("alice", "head", List.of("staff"));

    private final PartitionedSite site = new PartitionedSite();

    @Test
    void badSettingsAreRefusedWhenTheyAreSet() {
        assertRefused(15123, () -> site.set(ObjectKind.SERVER, "", "job_sort_formula=ncpus +"));
        assertRefused(15124, () -> site.create(ObjectKind.POLICY, "p", "job_sort_formula=ncpus + nonesuch"));
        assertRefused(15035, () -> site.set(ObjectKind.QUEUE, "workq", "node_group_key=nonesuch"));
        for (String setting : List.of(
                "job_sort_key=ncpus UP",
                "job_sort_key=arch HIGH",
                "node_sort_key=sort_priority HIGH unused",
                "fairshare_tree=ann:physics:1",
                "fairshare_decay_factor=1",
                "fairshare_decay_time=0",
                "server_dyn_res=procs !count")) {
            assertRefused(15014, () -> site.set(ObjectKind.SCHED, "default", setting));
        }
    }

    @Test
    void aManagerMayNotMakeTheServerRunAScript() {
        site.set(ObjectKind.SERVER, "", "managers=alice@head");
        Call script = Workload.manage(Verb.SET, ObjectKind.SCHED, "default", "server_dyn_res=procs !/opt/count");
        assertRefused(15007, () -> site.cluster.complete(ALICE, script));

        site.call(script);
        site.cluster.complete(ALICE, Workload.manage(Verb.SET, ObjectKind.SCHED, "default", "fair_share=true"));

        assertThat(site.show(ObjectKind.SCHED, "default", "server_dyn_res")).isEqualTo("procs !/opt/count");
    }

    @Test
    void usageIsKeptForEachPartitionAndChangedByPbsfs() {
        site.split();
        site.create(
                ObjectKind.POLICY,
                "fair",
                "fair_share=true",
                "fairshare_tree=lab:root:3,ann:lab:1",
                "unknown_shares=1");
        site.set(ObjectKind.SCHED, "s1", "policy=fair");
        String job = site.submit("q1");
        site.pass(10);
        site.end(job);
        site.set(ObjectKind.SCHED, "default", "fair_share=true");

        assertThat(pbsfs("-I", "s1").stdout()).containsPattern("root +: Grp: 1 .* Usage: 4\\d +Perc: 25.000%");
        assertThat(pbsfs("-g", "root").stderr()).contains("Fairshare Entity root does not exist.");
        pbsfs("-I", "s1", "-s", "ann", "1200");
        pbsfs("-I", "s1", "-d");
        assertThat(pbsfs("-I", "s1", "-g", "lab").stdout()).contains(": 600 (cput)", "/ 0.750 = 800");
        assertThat(pbsfs("-I", "s1", "-c", "ann", "root").stdout()).isEqualTo("root\n");
        pbsfs("-I", "s1", "-e");
        assertThat(pbsfs("-I", "s1", "-t").stdout())
                .isEqualTo(" TREEROOT(0)\n     unknown(1)\n     lab(2)\n          ann(3)\n");
        assertThat(pbsfs("-I", "s9").stderr()).contains("Unknown Scheduler");
        assertRefused(15007, () -> site.cluster.complete(ALICE, new Call.DecayUsage("s1")));
    }

    private FakeCaller pbsfs(String... arguments) {
        FakeCaller caller = new FakeCaller(arguments);
        caller.run(
                ControlCommands.ALL.stream()
                        .filter(command -> command.syntax().name().equals("pbsfs"))
                        .findFirst()
                        .orElseThrow(),
                new AsRoot());
        return caller;
    }

    private final class AsRoot implements Endpoint {
        @Override
        public CompletableFuture<String> call(String requestId, Call call) {
            return CompletableFuture.completedFuture(site.call(call));
        }

        @Override
        public Listing query(Query query) {
            return site.cluster.truth().query(query, SimulatedCluster.ROOT);
        }

        @Override
        public Status awaitJob(String job, String states, Duration wait) {
            throw new UnsupportedOperationException();
        }

        @Override
        public List<TraceLine> trace(String job) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void close() {}
    }

    @Test
    void eligibleTimeStopsWhenTheJobStarts() {
        site.set(ObjectKind.SERVER, "", "scheduling=false");
        String job = site.submit("workq");
        site.pass(20);
        site.set(ObjectKind.SERVER, "", "scheduling=true");
        site.pass(20);
        assertThat(site.job(job, "eligible_time")).isEmpty();

        site.set(ObjectKind.SERVER, "", "eligible_time_enable=true");

        assertThat(site.job(job, "eligible_time")).startsWith("00:00:2");
    }
}
