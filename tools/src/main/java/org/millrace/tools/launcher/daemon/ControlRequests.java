package org.millrace.tools.launcher.daemon;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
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
import org.millrace.owner.stream.StorePage;
import org.millrace.server.Server;

/** What a daemon does for {@code millrace status}, {@code down}, {@code replay} and the like. */
final class ControlRequests implements AutoCloseable {
    private static final Query RUNNING_JOBS = Query.all(ObjectKind.JOB)
            .with(Query.Option.SUBJOBS)
            .where(Criterion.is("job_state", "RESU"))
            .showing(List.of("job_state"));

    private record Part(String role, String name) {}

    private final Server server;
    private final LocalNodes nodes;
    private final ClusterSettings settings;
    private final Properties kafka;
    private final Runnable stop;

    ControlRequests(Server server, LocalNodes nodes, ClusterSettings settings, Properties kafka, Runnable stop) {
        this.server = server;
        this.nodes = nodes;
        this.settings = settings;
        this.kafka = kafka;
        this.stop = stop;
    }

    /** Returns the text to print. */
    String answer(ControlSocket.Request request, String argument, String user)
            throws IOException, InterruptedException {
        Identity caller = server.identify(user);
        if (request != ControlSocket.Request.STATUS && server.config().roleOf(caller) != Role.MANAGER) {
            throw new LaunchException("only a manager may do this, and " + caller + " is not one");
        }
        try (Ifl pbs = new Ifl(server.endpointFor(caller), UUID.randomUUID().toString())) {
            return switch (request) {
                case STATUS -> argument.equals("json") ? statusAsJson(pbs) : status();
                case DOWN -> prepareToStop(pbs, argument.equals("kill-jobs"));
                case RESTART_AGENT -> restartAgent(argument);
                case KAFKA_CONFIG -> KafkaClientConfig.print(kafka, server.registryUrl(), argument.equals("java"));
                case STORE_PAGE -> storePage(argument.split(" ", 2));
            };
        }
    }

    private String storePage(String[] shardAndKey) {
        StorePage page = server.inspection().page(shardAndKey[0], shardAndKey.length > 1 ? shardAndKey[1] : "");
        return StorePage.CODEC.toJson(page).toString();
    }

    void stop() {
        stop.run();
    }

    private List<Part> parts() {
        List<Part> parts = new ArrayList<>(List.of(new Part("server", settings.name())));
        if (settings.bootstrap().isEmpty()) {
            parts.add(new Part("broker", "broker"));
        }
        settings.nodes().forEach(node -> parts.add(new Part("agent", node)));
        return parts;
    }

    private String status() {
        int width = parts().stream().mapToInt(part -> part.name().length()).reduce(4, Math::max);
        String row = "%-6s  %-" + width + "s  %s\n";
        StringBuilder text = new StringBuilder("Cluster " + settings.name() + " is up at " + server.url() + "\n\n");
        text.append(row.formatted("ROLE", "NAME", "PID"));
        for (Part part : parts()) {
            text.append(row.formatted(
                    part.role(), part.name(), ProcessHandle.current().pid()));
        }
        server.inspection()
                .alarms()
                .forEach(alarm -> text.append("\nALARM: ").append(alarm).append('\n'));
        return text.toString();
    }

    private String statusAsJson(Ifl pbs) {
        ObjectNode status = new ObjectMapper().createObjectNode();
        status.put("url", server.url().toString()).put("token", pbs.issueToken());
        ArrayNode processes = status.putArray("processes");
        for (Part part : parts()) {
            processes
                    .addObject()
                    .put("role", part.role())
                    .put("name", part.name())
                    .put("pid", ProcessHandle.current().pid());
        }
        server.inspection().alarms().forEach(status.putArray("alarms")::add);
        return status.toPrettyString() + "\n";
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
                .formatted(ended, settings.name(), Counts.of(left, "job"));
    }

    private static Set<String> runningJobs(Ifl pbs) {
        return pbs.query(RUNNING_JOBS).orThrow().stream().map(Status::name).collect(Collectors.toSet());
    }

    /** Waits for a count of jobs that is under way, which needs the server. */
    @Override
    public synchronized void close() {}

    private String restartAgent(String node) throws IOException, InterruptedException {
        nodes.restart(node);
        return "Restarted the agent of " + node + ".\n";
    }
}
