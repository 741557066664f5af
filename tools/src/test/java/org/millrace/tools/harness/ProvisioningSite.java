package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Submission;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Verb;
import org.millrace.model.error.PbsException;
import org.millrace.model.status.Query;
import org.millrace.projections.Listener;
import org.millrace.projections.accounting.AccountingRecord;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.node.NodeCommand;
import org.millrace.schemas.provision.CallResult;
import org.millrace.schemas.provision.Provision;
import org.millrace.schemas.provision.ProvisionCommand;
import org.millrace.schemas.provision.SlotRow;
import org.millrace.schemas.run.HostReport;
import org.millrace.schemas.run.ListedRun;
import org.millrace.schemas.run.RunEnd;
import org.millrace.schemas.run.Usage;
import org.millrace.schemas.suspension.SuspensionCommand;

/**
 * A simulated cluster whose nodes n1 and n2 can take the images rhel and sles and the bios modes flat and cache, through
 * a hook named prov. It plays the server that calls hooks, and agents that do as they are told.
 */
class ProvisioningSite {
    static final CallResult DONE = CallResult.of(CallResult.Kind.DONE, "");
    static final CallResult AFTER_REBOOT = CallResult.of(CallResult.Kind.DONE_AFTER_REBOOT, "");
    static final CallResult FAILED = CallResult.of(CallResult.Kind.FAILED, "rejected the change: no power");

    final ReservationSite desk = new ReservationSite();
    final PartitionedSite site = desk.site;
    final SimulatedCluster cluster = site.cluster;

    /** Each as in {@code prov n1 {aoe=rhel}}. */
    final List<String> calls = new ArrayList<>();

    private final List<AccountingRecord> records = new ArrayList<>();
    private Function<Provision, Optional<CallResult>> hooks = call -> Optional.of(DONE);
    private boolean serving = true;

    ProvisioningSite() {
        cluster.truth().listen(new Listener() {
            @Override
            public void accounted(AccountingRecord record) {
                records.add(record);
            }
        });
        site.create(ObjectKind.RESOURCE, "bios", "type=string_array", "flag=h", "provision=true");
        Stream.of("n1", "n2").forEach(this::enable);
        createHook("prov", "provision_resources=*");
    }

    final void enable(String node) {
        setNode(
                node,
                "provision_enable=true",
                "resources_available.aoe=rhel,sles",
                "resources_available.bios=flat,cache");
    }

    final void createHook(String name, String... settings) {
        site.create(ObjectKind.HOOK, name, "event=provision", "script=cGFzcwo=");
        if (settings.length > 0) {
            set(ObjectKind.HOOK, name, settings);
        }
    }

    /** From now on. A call goes on for as long as this has no result for it. */
    final void hooksAnswer(Function<Provision, Optional<CallResult>> script) {
        hooks = script;
        settle();
    }

    final void hooksAnswer(CallResult result) {
        hooksAnswer(call -> Optional.of(result));
    }

    final void hooksHang() {
        hooksAnswer(call -> Optional.empty());
    }

    /** While it is not, no call begins or ends. */
    final void serverIsUp(boolean up) {
        serving = up;
        settle();
    }

    /** Every shard forgets all but its store, and the calls under way are made again. */
    final void restart() {
        cluster.shards().forEach(SimulatedShard::restart);
        provisions().stream().filter(Provision::needsServer).forEach(this::begin);
        settle();
    }

    /** @param stated what the new agent says the host has, as in {@code current_aoe=rhel} */
    final void reboot(String host, String... stated) {
        hear(host, host, stated);
    }

    /** The vnode's shard hears a new agent of the host. */
    final void hear(String vnode, String host, String... stated) {
        SortedMap<String, String> resources = new TreeMap<>(ReservationSite.attributes(stated));
        resources.putAll(Map.of("ncpus", "4", "mem", "8gb"));
        String incarnation = "boot " + calls.size() + " " + cluster.now();
        HostReport report = new HostReport(host, incarnation, host + "-0", 4, resources);
        cluster.report(Address.node(vnode), new NodeCommand.AgentHeard(vnode, report, false));
        settle();
    }

    final void set(ObjectKind kind, String name, String... settings) {
        call(Workload.manage(Verb.SET, kind, name, settings));
    }

    final void setNode(String name, String... settings) {
        set(ObjectKind.NODE, name, settings);
    }

    static Call submission(Map<String, String> attributes, List<Map<String, String>> requests) {
        return new Call.SubmitJob(new Submission(
                attributes, requests, new byte[0], List.of("/bin/true"), Map.of("PBS_O_WORKDIR", "/"), ""));
    }

    final String qsub(String... resources) {
        return qsubWith(Map.of(), resources);
    }

    final String qsubWith(Map<String, String> attributes, String... resources) {
        return call(submission(attributes, List.of(ReservationSite.attributes(resources))));
    }

    final void qdel(String job) {
        call(new Call.DeleteJob(job, false, false));
    }

    final String call(Call call) {
        String request = cluster.request(SimulatedCluster.ROOT, call);
        settle();
        if (cluster.answer(request).isEmpty()) {
            // Admission takes a second look before it calls something busy.
            pass(1);
            pass(1);
        }
        return cluster.answer(request).orElseThrow().orThrow();
    }

    /** In short steps, as a deadline that is met late is taken for an outage. */
    final void pass(int seconds) {
        for (int left = seconds; left > 0; left -= 4) {
            cluster.pass(Duration.ofSeconds(Math.min(4, left)));
            settle();
        }
    }

    /** Goes on, with the clock stopped, until owners, hooks and agents have nothing left to do. */
    final void settle() {
        cluster.settle();
        for (int round = 0; serve() || obey(); round++) {
            assertThat(round).as("rounds without coming to rest").isLessThan(1000);
            cluster.settle();
        }
    }

    final List<Provision> provisions() {
        return List.copyOf(cluster.truth().nodeIndex().provisions().values());
    }

    private boolean serve() {
        for (Provision provision : serving ? provisions() : List.<Provision>of()) {
            if (provision.stage() == Provision.Stage.DUE) {
                begin(provision);
                return true;
            }
            Optional<CallResult> result =
                    provision.stage() == Provision.Stage.CALLING ? hooks.apply(provision) : Optional.empty();
            if (result.isPresent()) {
                cluster.report(
                        Address.node(provision.vnode()),
                        new ProvisionCommand.EndCall(
                                provision.vnode(), provision.ticket(), provision.calls(), result.get()));
                return true;
            }
        }
        return false;
    }

    private void begin(Provision waiting) {
        int number = waiting.calls() + 1;
        cluster.report(
                Address.node(waiting.vnode()),
                new ProvisionCommand.BeginCall(waiting.vnode(), waiting.ticket(), number));
        cluster.settle();
        provisions().stream()
                .filter(now -> now.vnode().equals(waiting.vnode()) && now.isMaking(waiting.ticket(), number))
                .forEach(now -> calls.add(now.latestCall().hook() + " " + now.vnode() + " "
                        + now.latestCall().values()));
    }

    private boolean obey() {
        boolean acted = false;
        for (Node node : cluster.truth().nodes()) {
            for (ListedRun run : cluster.truth().runsOf(node.name()).runs()) {
                Optional<Command> report = reportOn(node.name(), run);
                report.ifPresent(
                        command -> cluster.report(Address.job(run.id().job().number()), command));
                acted |= report.isPresent();
            }
        }
        return acted;
    }

    private Optional<Command> reportOn(String host, ListedRun run) {
        if (run.goal() != ListedRun.Goal.RUNNING) {
            RunEnd end = new RunEnd(run.id(), RunEnd.Outcome.EXITED, 271, cluster.now(), Usage.NONE, true, "");
            return Optional.of(new JobCommand.EndRun(host, end));
        }
        return Optional.ofNullable(run.stop())
                .filter(stop -> !stop.confirmed())
                .map(stop -> new SuspensionCommand.ConfirmStop(host, run.id(), stop.number(), Usage.NONE));
    }

    /** Its state and substate, as in {@code R71}. */
    final String stateOf(String job) {
        return job(job, "job_state") + job(job, "substate");
    }

    final String job(String id, String attribute) {
        Query query = Query.all(ObjectKind.JOB).named(List.of(id)).with(Query.Option.HISTORY);
        return cluster.truth()
                .query(query, SimulatedCluster.ROOT)
                .orThrow()
                .get(0)
                .get(attribute)
                .orElse("");
    }

    final String node(String name, String attribute) {
        return site.show(ObjectKind.NODE, name, attribute);
    }

    final List<AccountingRecord> recordsOf(String job) {
        return records.stream().filter(record -> record.id().equals(job)).toList();
    }

    /** The letters of its accounting records. */
    final String accounting(String job) {
        return recordsOf(job).stream()
                .map(record -> String.valueOf(record.type()))
                .collect(Collectors.joining());
    }

    final void assertNothingIsUnderWay() {
        assertThat(provisions()).isEmpty();
        assertThat(cluster.truth().rows(ShardId.ADMISSION).values()).noneMatch(SlotRow.class::isInstance);
    }

    static void assertRefused(int code, String text, Runnable request) {
        assertThatThrownBy(request::run).isInstanceOfSatisfying(PbsException.class, refusal -> {
            assertThat(refusal.error().code()).as(refusal.getMessage()).isEqualTo(code);
            assertThat(refusal.getMessage()).contains(text);
        });
    }
}
