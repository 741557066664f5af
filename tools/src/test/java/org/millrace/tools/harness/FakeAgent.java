package org.millrace.tools.harness;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.node.NodeCommand;
import org.millrace.schemas.run.HostReport;
import org.millrace.schemas.run.ListedRun;
import org.millrace.schemas.run.RunEnd;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.Usage;
import org.millrace.schemas.suspension.SuspensionCommand;

/** Follows its host's list of runs as a real agent does, with runs that take virtual time and sometimes go wrong. */
final class FakeAgent {
    static final int CPUS = 4;
    static final int GPUS = 2;

    private final String host;
    private final SimulatedCluster cluster;
    private final Random random;
    private final Starts starts;
    /** What the spool knows: how and when each run ends. */
    private final Map<RunId, RunEnd> records = new LinkedHashMap<>();

    private final Map<RunId, Instant> stoppedAt = new HashMap<>();

    private int spool;
    private boolean away;

    FakeAgent(String host, SimulatedCluster cluster, Random random, Starts starts) {
        this.host = host;
        this.cluster = cluster;
        this.random = random;
        this.starts = starts;
    }

    String host() {
        return host;
    }

    void connect() {
        away = false;
        cluster.catchGatewayUp();
        SortedMap<String, String> resources =
                new TreeMap<>(Map.of("ncpus", "" + CPUS, "mem", "8gb", "ngpus", "" + GPUS));
        cluster.report(
                Address.node(host),
                new NodeCommand.AgentHeard(
                        host, new HostReport(host, "i" + random.nextInt(), spoolId(), CPUS, resources), true));
    }

    void fallSilent() {
        away = true;
        starts.hostFailed(host);
        cluster.report(Address.node(host), new NodeCommand.AgentSilent(host));
    }

    /** The host comes back with an empty disk. */
    void loseSpool() {
        records.keySet().forEach(starts::lost);
        records.clear();
        spool++;
        connect();
    }

    private String spoolId() {
        return host + "-" + spool;
    }

    /** @param faulty whether runs may fail to start, or be lost */
    void converge(boolean faulty) {
        if (away) {
            return;
        }
        List<ListedRun> listed = cluster.gateway().runsOf(host).runs();
        records.keySet().retainAll(listed.stream().map(ListedRun::id).toList());
        for (ListedRun run : listed) {
            records.computeIfAbsent(run.id(), id -> begin(run, faulty));
            RunEnd end = records.compute(run.id(), (id, planned) -> postponed(planned, stoppedAt.remove(id)));
            if (run.goal() != ListedRun.Goal.RUNNING && end.endedAt().isAfter(cluster.now())) {
                end = ending(run.id(), RunEnd.Outcome.EXITED, 271, 0);
                records.put(run.id(), end);
            }
            Address shard = Address.job(run.id().job().number());
            if (run.stop() != null && end.endedAt().isAfter(cluster.now())) {
                holdStill(run, shard);
            }
            run.notices()
                    .forEach(notice ->
                            cluster.report(shard, new JobCommand.ConfirmNotices(host, run.id(), notice.number())));
            if (!end.endedAt().isAfter(cluster.now())) {
                cluster.report(shard, new JobCommand.EndRun(host, end));
            }
        }
    }

    /** A run gets no nearer to its end while it is stopped. */
    private RunEnd postponed(RunEnd end, @Nullable Instant stopped) {
        return stopped == null
                ? end
                : new RunEnd(
                        end.run(),
                        end.outcome(),
                        end.exitStatus(),
                        end.endedAt().plus(Duration.between(stopped, cluster.now())),
                        end.usage(),
                        true,
                        "");
    }

    private void holdStill(ListedRun run, Address shard) {
        stoppedAt.put(run.id(), cluster.now());
        if (!Objects.requireNonNull(run.stop()).confirmed()) {
            cluster.report(shard, new SuspensionCommand.ConfirmStop(host, run.id(), run.suspension(), Usage.NONE));
        }
    }

    private RunEnd begin(ListedRun run, boolean faulty) {
        if (!run.spool().equals(spoolId())) {
            return ending(run.id(), RunEnd.Outcome.LOST, -1, 0);
        }
        if (run.goal() != ListedRun.Goal.RUNNING || (faulty && random.nextInt(15) == 0)) {
            return ending(run.id(), RunEnd.Outcome.NOT_STARTED, -1, 0);
        }
        starts.record(cluster.gateway().launchOf(host, run.id()).orElseThrow());
        if (faulty && random.nextInt(20) == 0) {
            starts.lost(run.id());
            return ending(run.id(), RunEnd.Outcome.LOST, -1, random.nextInt(10));
        }
        return ending(run.id(), RunEnd.Outcome.EXITED, random.nextInt(4) == 0 ? 1 : 0, random.nextInt(20));
    }

    private RunEnd ending(RunId run, RunEnd.Outcome outcome, int status, int inSeconds) {
        return new RunEnd(run, outcome, status, cluster.now().plusSeconds(inSeconds), Usage.NONE, true, "");
    }
}
