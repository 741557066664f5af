package org.millrace.server.agents;

import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.millrace.projections.ReadModel;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.run.AgentGateway;
import org.millrace.schemas.run.HookDesk;
import org.millrace.schemas.run.HostReport;
import org.millrace.schemas.run.Launch;
import org.millrace.schemas.run.ListedRun;
import org.millrace.schemas.run.RunEnd;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.RunList;
import org.millrace.schemas.run.Switchboard;
import org.millrace.schemas.run.Usage;
import org.millrace.schemas.suspension.SuspensionCommand;
import org.millrace.server.gateway.Commander;
import org.millrace.server.hook.NodeHookDesks;

/** One agent's line to the server. It speaks only for its own host. */
final class AgentConnection implements AgentGateway.Connection {
    private static final Duration HEARTBEAT = Duration.ofSeconds(4);

    private final HostReport report;
    private final ReadModel model;
    private final Commander commander;
    private final UsageSamples samples;
    private final Set<RunId> listed = new HashSet<>();
    private final Set<RunId> listedAsSister = new HashSet<>();
    private final Semaphore changes = new Semaphore(0);
    private final Silences silences;
    private final BooleanSupplier draining;
    private final NodeHookDesks hookDesks;
    private final Switchboard switchboard;
    private final AtomicBoolean paged = new AtomicBoolean();

    AgentConnection(
            HostReport report,
            ReadModel model,
            Commander commander,
            UsageSamples samples,
            Silences silences,
            BooleanSupplier draining,
            NodeHookDesks hookDesks,
            Switchboard switchboard) {
        this.hookDesks = hookDesks;
        this.switchboard = switchboard;
        this.draining = draining;
        this.silences = silences;
        this.report = report;
        this.model = model;
        this.commander = commander;
        this.samples = samples;
    }

    HostReport report() {
        return report;
    }

    void page() {
        paged.set(true);
        changes.release();
    }

    void runsChanged() {
        changes.release();
    }

    @Override
    public RunList awaitRuns(long knownRevision) throws InterruptedException {
        silences.heard(report.host(), Instant.now());
        changes.drainPermits();
        RunList runs = model.runsOf(report.host());
        if (runs.revision() == knownRevision
                && !paged.get()
                && changes.tryAcquire(HEARTBEAT.toMillis(), TimeUnit.MILLISECONDS)) {
            runs = model.runsOf(report.host());
        }
        return handOut(runs);
    }

    synchronized void awaitNoRuns(Instant deadline) {
        try {
            while (!listed.isEmpty() && Instant.now().isBefore(deadline)) {
                wait(Math.max(1, Duration.between(Instant.now(), deadline).toMillis()));
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized RunList handOut(RunList list) {
        boolean withholding = draining.getAsBoolean();
        List<ListedRun> runs = list.runs().stream()
                .filter(run -> !withholding || listed.contains(run.id()) || run.goal() != ListedRun.Goal.RUNNING)
                .toList();
        Set<RunId> ids = runs.stream().map(ListedRun::id).collect(Collectors.toSet());
        // What a sister has used still counts once it has gone.
        listed.stream()
                .filter(run -> !ids.contains(run) && !listedAsSister.contains(run))
                .forEach(samples::forget);
        listedAsSister.clear();
        runs.stream().filter(ListedRun::isSister).map(ListedRun::id).forEach(listedAsSister::add);
        listed.clear();
        listed.addAll(ids);
        notifyAll();
        return new RunList(list.revision(), runs, hookDesks.hooks().digest(), paged.getAndSet(false));
    }

    @Override
    public synchronized void sampled(Map<RunId, Usage> usage) {
        usage.forEach((run, used) -> {
            if (listed.contains(run)) {
                samples.put(run, report.host(), used);
            }
        });
    }

    @Override
    public Optional<Launch> launch(RunId run) {
        return model.launchOf(report.host(), run);
    }

    @Override
    public void ended(RunEnd end) {
        commander.tellSoon(Address.job(end.run().job().number()), new JobCommand.EndRun(report.host(), end));
    }

    @Override
    public void stopped(RunId run, int suspension, Usage usage) {
        commander.tell(
                Address.job(run.job().number()),
                new SuspensionCommand.ConfirmStop(report.host(), run, suspension, usage));
    }

    @Override
    public void noticesDelivered(RunId run, int through) {
        commander.tell(Address.job(run.job().number()), new JobCommand.ConfirmNotices(report.host(), run, through));
    }

    @Override
    public synchronized void gather(RunId run) {
        if (listed.contains(run)) {
            commander.tell(Address.job(run.job().number()), new JobCommand.JoinHosts(run, List.of()));
        }
    }

    @Override
    public void ready(RunId run) {
        commander.tell(Address.job(run.job().number()), new JobCommand.ConfirmHost(report.host(), run));
    }

    @Override
    public HookDesk hookDesk() {
        return hookDesks.of(report.host());
    }

    @Override
    public List<Switchboard> switchboards() {
        return List.of(switchboard);
    }
}
