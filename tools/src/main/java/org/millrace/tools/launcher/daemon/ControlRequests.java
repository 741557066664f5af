package org.millrace.tools.launcher.daemon;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.millrace.ifl.Ifl;
import org.millrace.model.access.Identity;
import org.millrace.model.access.Role;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.status.Criterion;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.server.Server;
import org.millrace.server.identity.LocalAccounts;
import org.millrace.tools.LaunchException;
import org.millrace.tools.launcher.daemon.ControlSocket.Request;

/** What a server does for {@code millrace status}, {@code down}, {@code replay} and the like. */
final class ControlRequests implements AutoCloseable {
    private static final Query RUNNING_JOBS = Query.all(ObjectKind.JOB)
            .with(Query.Option.SUBJOBS)
            .where(Criterion.is("job_state", "RESU"))
            .showing(List.of("job_state"));
    private static final Set<Request> OPEN_TO_ALL = Set.of(Request.STATUS, Request.URL, Request.SHARDS, Request.PING);

    private final ServerHost host;
    private final Server server;
    private final ServerHost.AgentRestart agents;

    ControlRequests(ServerHost host, ServerHost.AgentRestart agents) {
        this.host = host;
        this.server = host.server();
        this.agents = agents;
    }

    /** Returns the text to print. */
    String answer(Request request, String argument, String user) throws IOException, InterruptedException {
        Identity caller = server.identify(user);
        if (!OPEN_TO_ALL.contains(request) && !isManager(caller)) {
            throw new LaunchException("only a manager may do this, and " + caller + " is not one");
        }
        try (Ifl pbs = new Ifl(server.endpointFor(caller), UUID.randomUUID().toString())) {
            return switch (request) {
                case STATUS ->
                    argument.equals("json")
                            ? new StatusReport(host).asJson(pbs.issueToken())
                            : new StatusReport(host).asText();
                case URL -> server.url().toString();
                case DOWN -> prepareToStop(pbs, argument.equals("kill-jobs"));
                case RESTART_AGENT -> restartAgent(argument);
                case KAFKA_CONFIG ->
                    KafkaClientConfig.print(host.kafka(), server.registryUrl(), argument.equals("java"));
                case SHARDS -> new ShardReports(host).jobShards(pbs);
                case LOCAL_STORES -> new ShardReports(host).localStores();
                case STORE_PAGE -> new ShardReports(host).storePage(argument);
                case PING -> "";
            };
        }
    }

    /** The server's own account must get at the log even when the server cannot read it. */
    private boolean isManager(Identity caller) {
        return caller.user().equals(LocalAccounts.ownName()) || server.config().roleOf(caller) == Role.MANAGER;
    }

    void stop() {
        host.daemon().stopCluster();
    }

    private synchronized String prepareToStop(Ifl pbs, boolean killJobs) {
        Set<String> before = runningJobs(pbs);
        int running = before.size();
        int left = running;
        if (killJobs) {
            pbs.terminate(true);
            server.stopRequested().join();
            // Jobs that have taken their places get no process until the next start.
            left = (int) runningJobs(pbs).stream().filter(before::contains).count();
        }
        String ended = left < running ? "Ended " + Counts.of(running - left, "job") + ". " : "";
        return "%sCluster %s is down, and leaves %s running.\n"
                .formatted(ended, host.settings().name(), Counts.of(left, "job"));
    }

    private static Set<String> runningJobs(Ifl pbs) {
        return pbs.query(RUNNING_JOBS).orThrow().stream().map(Status::name).collect(Collectors.toSet());
    }

    /** Waits for a count of jobs that is under way, which needs the server. */
    @Override
    public synchronized void close() {}

    private String restartAgent(String node) throws IOException, InterruptedException {
        agents.restart(node);
        return "Restarted the agent of " + node + ".\n";
    }
}
