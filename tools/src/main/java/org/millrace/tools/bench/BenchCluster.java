package org.millrace.tools.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.millrace.ifl.ClusterHome;
import org.millrace.ifl.Ifl;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Verb;
import org.millrace.server.Server;
import org.millrace.server.identity.LocalAccounts;
import org.millrace.tools.LaunchException;
import org.millrace.tools.launcher.home.ClusterSettings;
import org.millrace.tools.launcher.home.HomeFolder;
import org.millrace.tools.launcher.local.OwnCluster;

/** The cluster that a bench runs in its own process, with its nodes up and a connection to its gateway. */
record BenchCluster(ClusterHome home, OwnCluster running, Nodes nodes, Ifl pbs) {
    private static final String NAME = "bench";

    static BenchCluster start(BenchOptions options, Consumer<String> progress) throws IOException {
        Path kept = options.keep;
        ClusterSettings settings = settings(options);
        ClusterHome home = new ClusterHome(kept == null ? newFolder() : checked(kept.toAbsolutePath()));
        OwnCluster running = OwnCluster.start(new HomeFolder(home), settings, progress, () -> {
            if (kept == null) {
                remove(home.root());
            }
        });
        Server server = running.server();
        Ifl pbs = options.http ? Ifl.connect(home) : inside(server, LocalAccounts.ownName());
        configure(pbs, server, options.serverSettings);
        Nodes nodes = options.realAgents
                ? new RealNodes(home.root().resolve("bench-runs"), options.runTime())
                : simulate(options, running, progress);
        return new BenchCluster(home, running, nodes, pbs);
    }

    Ifl connectAs(String user) {
        return inside(running.server(), user);
    }

    private static Ifl inside(Server server, String user) {
        return new Ifl(
                server.endpointFor(server.identify(user)), UUID.randomUUID().toString());
    }

    private static ClusterSettings settings(BenchOptions options) {
        Map<String, String> values = Map.of(
                "name", NAME,
                "nodes", Integer.toString(options.realAgents ? options.nodes() : 0),
                "ncpus", Integer.toString(options.ncpus));
        return ClusterSettings.resolve(new Properties(), values, NAME);
    }

    private static Path newFolder() throws IOException {
        Path temporary = Path.of(System.getenv().getOrDefault("TMPDIR", "/tmp")).toAbsolutePath();
        return Files.createTempDirectory(temporary, "millrace-bench-");
    }

    /** Simulated nodes would end a real cluster's jobs without running them. */
    private static Path checked(Path folder) {
        String name =
                new HomeFolder(new ClusterHome(folder)).rememberedSettings().getProperty("name");
        String[] files = folder.toFile().list();
        if (!NAME.equals(name) && files != null && files.length > 0) {
            throw new LaunchException(folder + " is neither empty nor the home of an earlier bench");
        }
        return folder;
    }

    private static void configure(Ifl pbs, Server server, Map<String, String> serverSettings) {
        if (server.config().queue(Submitter.STOPPED_QUEUE).isEmpty()) {
            pbs.manage(
                    Verb.CREATE,
                    ObjectKind.QUEUE,
                    Submitter.STOPPED_QUEUE,
                    List.of(
                            Setting.set("queue_type", "execution"),
                            Setting.set("enabled", "True"),
                            Setting.set("started", "False")));
        }
        serverSettings.forEach(
                (name, value) -> pbs.manage(Verb.SET, ObjectKind.SERVER, "", List.of(Setting.set(name, value))));
    }

    private static Nodes simulate(BenchOptions options, OwnCluster running, Consumer<String> progress) {
        progress.accept("Joining " + options.nodes() + " simulated nodes");
        SimulatedNodes nodes = running.keep(new SimulatedNodes(running.server().agents(), options.runTime()));
        running.server().listen(nodes);
        nodes.join(options.nodes(), options.ncpus);
        return nodes;
    }

    private static void remove(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(file);
            }
        }
    }
}
