package org.millrace.tools.harness;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.node.NodeCommand;
import org.millrace.schemas.run.HostReport;
import org.millrace.schemas.run.ListedRun;
import org.millrace.schemas.run.RunEnd;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.Usage;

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
            RunEnd end = records.computeIfAbsent(run.id(), id -> begin(run, faulty));
            if (run.goal() != ListedRun.Goal.RUNNING && end.endedAt().isAfter(cluster.now())) {
                end = ending(run.id(), RunEnd.Outcome.EXITED, 271, 0);
                records.put(run.id(), end);
            }
            Address shard = Address.job(run.id().job().number());
            run.notices()
                    .forEach(notice ->
                            cluster.report(shard, new JobCommand.ConfirmNotices(host, run.id(), notice.number())));
            if (!end.endedAt().isAfter(cluster.now())) {
                cluster.report(shard, new JobCommand.EndRun(host, end));
            }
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
