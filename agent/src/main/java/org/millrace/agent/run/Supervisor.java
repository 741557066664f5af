package org.millrace.agent.run;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.millrace.agent.launch.Preparation;
import org.millrace.agent.run.Spawner.Answer;
import org.millrace.agent.spool.RunFiles;
import org.millrace.agent.spool.Spool;
import org.millrace.agent.usage.Cgroups;
import org.millrace.agent.usage.CpuSets;
import org.millrace.agent.usage.ProcessTable;
import org.millrace.schemas.run.ListedRun;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.RunList;
import org.millrace.schemas.run.Switchboard;
import org.millrace.schemas.run.Usage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Holds a host's runs, and tells each of them about the list, its shepherd and the passing of time. */
public final class Supervisor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);
    private static final long TICK_MILLIS = 1000;
    private static final long FIRST_SAMPLE_MILLIS = 50;
    private static final long LIST_FRESH_NANOS = TimeUnit.SECONDS.toNanos(30);

    /** A process that is stuck in the kernel must not close the host for good. */
    private static final long UNLISTED_PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Host host;
    private final Workers workers;
    private final HostHookClock hookClock;
    private final Calls calls;
    private final Map<RunId, Run> runs = new LinkedHashMap<>();
    private final Map<Run, Long> unlistedSinceNanos = new HashMap<>();
    private volatile @Nullable Spawner spawner;
    private boolean connected;
    private long listedAtNanos;
    private long measuredAtNanos;
    private boolean samplePending;

    public Supervisor(
            String name,
            Spool spool,
            Preparation preparation,
            Cgroups cgroups,
            CpuSets cpus,
            Duration deliveryLimit,
            ServerLink server) {
        workers = new Workers(name);
        host = new Host(
                name,
                spool,
                new SpoolWatch(spool, server, workers),
                preparation,
                cgroups,
                cpus,
                deliveryLimit,
                server,
                workers,
                this::spawner,
                this::mayAct,
                this::sampleSoon);
        hookClock = new HostHookClock(workers);
        calls = new Calls(workers, id -> Optional.ofNullable(runs.get(id)));
    }

    /** Takes the spool's lock, then adopts the runs that an earlier agent left. */
    public void start(Path shepherd) throws IOException {
        Spawner first = Spawner.start(shepherd, host.spool());
        try {
            for (RunId id : host.spool().runs()) {
                RunFiles files = host.spool().files(id);
                if (files.hasRecord()) {
                    runs.put(id, new Run(host, id, true));
                    host.cpus()
                            .adopt(
                                    files.name(),
                                    files.readOrders().all("cpu").stream()
                                            .map(Integer::valueOf)
                                            .toList());
                } else {
                    Workers.attempt(files::remove);
                }
            }
        } catch (IOException e) {
            first.close();
            throw e;
        }
        spawner = first;
        workers.onLoop(this::listenToSpawner);
        workers.onLoopAfter(TICK_MILLIS, () -> tick(shepherd));
        workers.onLoop(this::removeOldOutput);
    }

    private Spawner spawner() {
        return Objects.requireNonNull(spawner);
    }

    private void listenToSpawner() {
        spawner()
                .listen(
                        "agent-" + host.name() + "-spawner",
                        (id, answer) -> workers.onLoop(() -> onAnswer(id, answer)));
        runs.values().forEach(run -> Workers.attempt(run::lookAfresh));
    }

    void connected(RunList list) {
        workers.onLoop(() -> {
            runs.values().forEach(run -> run.reports().makeDue());
            onList(list);
        });
    }

    void listed(RunList list) {
        workers.onLoop(() -> onList(list));
    }

    void paged(List<Switchboard> switchboards) {
        calls.attend(switchboards);
    }

    void disconnected() {
        workers.onLoop(() -> connected = false);
    }

    private void onList(RunList list) {
        connected = true;
        listedAtNanos = System.nanoTime();
        Map<RunId, ListedRun> entries = new HashMap<>();
        for (ListedRun entry : list.runs()) {
            entries.put(entry.id(), entry);
            runs.computeIfAbsent(
                    entry.id(), id -> new Run(host, id, host.spool().files(id).hasRecord()));
        }
        runs.forEach((id, run) -> {
            run.setListed(entries.get(id));
            if (run.isRunningUnlisted()) {
                unlistedSinceNanos.putIfAbsent(run, listedAtNanos);
            }
        });
        hookClock.startUp(host.hooks(), offlined -> {
            if (offlined) {
                runs.values().forEach(run -> run.refuseIfNew("a startup hook has taken " + host.name() + " offline"));
            }
            advanceAll();
        });
        advanceAll();
    }

    private void onAnswer(RunId id, Answer answer) throws IOException {
        Run run = runs.get(id);
        if (run == null) {
            return;
        }
        run.onAnswer(answer);
        if (run.isGone()) {
            runs.remove(id);
        }
        if (!run.isRunningUnlisted() && unlistedSinceNanos.remove(run) != null) {
            advanceAll();
        }
    }

    private void advanceAll() {
        runs.values().forEach(run -> Workers.attempt(run::advance));
        runs.values().removeIf(Run::isGone);
    }

    /** An unlisted run may hold resources, or write files, that now belong to another. */
    private boolean mayAct() {
        long now = System.nanoTime();
        return connected
                && hookClock.hasStartedUp()
                && now - listedAtNanos < LIST_FRESH_NANOS
                && unlistedSinceNanos.values().stream().allMatch(since -> now - since > UNLISTED_PATIENCE_NANOS);
    }

    private void tick(Path shepherd) throws IOException {
        workers.onLoopAfter(TICK_MILLIS, () -> tick(shepherd));
        if (!spawner().isAlive()) {
            LOG.warn("The spawner of {} ended, and is started again", host.name());
            spawner().close();
            spawner = Spawner.start(shepherd, host.spool());
            listenToSpawner();
        }
        advanceAll();
        if (connected) {
            hookClock.runThoseDue(host.hooks());
            host.spoolWatch().lookIfDue();
        }
        if (!runs.isEmpty()) {
            workers.inBackground(() -> {
                ProcessTable table = ProcessTable.recent();
                workers.onLoop(() -> measure(table));
            });
        }
    }

    private void measure(ProcessTable table) {
        if (table.readAtNanos() != measuredAtNanos) {
            measuredAtNanos = table.readAtNanos();
            runs.values().forEach(run -> Workers.attempt(() -> run.measure(table)));
        }
        sendSample();
    }

    /** The short wait gathers runs that start together, and spares those that end at once. */
    private void sampleSoon() {
        if (!samplePending) {
            samplePending = true;
            workers.onLoopAfter(FIRST_SAMPLE_MILLIS, () -> {
                samplePending = false;
                sendSample();
            });
        }
    }

    private void sendSample() {
        Map<RunId, Usage> sample = new HashMap<>();
        runs.forEach((id, run) -> run.liveUsage().ifPresent(usage -> sample.put(id, usage)));
        if (!sample.isEmpty()) {
            workers.inBackground(() -> host.server().report(connection -> connection.sampled(sample)));
        }
    }

    private void removeOldOutput() {
        workers.onLoopAfter(TimeUnit.DAYS.toMillis(1), this::removeOldOutput);
        workers.inBackground(() -> host.spool().removeOldOutput(Instant.now()));
    }

    @Override
    public void close() {
        workers.close();
        runs.values().forEach(run -> Workers.attempt(run::leave));
        spawner().close();
    }
}
