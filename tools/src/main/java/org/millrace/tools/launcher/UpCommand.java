package org.millrace.tools.launcher;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.millrace.ifl.ClusterHome;
import org.millrace.server.identity.LocalAccounts;
import org.millrace.tools.launcher.daemon.Daemon;
import org.millrace.tools.launcher.home.ClusterSettings;
import org.millrace.tools.launcher.home.HomeFolder;
import org.millrace.tools.launcher.local.Startup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
        name = "up",
        description = {
            "Start a cluster on this machine, or resume it with everything kept.",
            "Returns once a job can be submitted. Options are remembered for the next start.",
            "With --servers, it also starts again the processes that have died."
        },
        sortOptions = false,
        footer = {"%nExample:", "  millrace up --name head --nodes 4 --ncpus 4 --mem 8gb"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class UpCommand implements Callable<Integer>, Daemon.Watcher {
    @Spec
    CommandSpec spec;

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "The server's name, which ends every job id. Default: the host name.")
    String name;

    @Option(
            names = "--nodes",
            paramLabel = "N",
            description = "Run local nodes n1 to nN, each a host of its own. Default: one, named as this machine is.")
    String nodes;

    @Option(
            names = "--servers",
            paramLabel = "N",
            description =
                    "Run N servers, with each server, each agent and the broker in a process of its own. Default, or 0: one process for all.")
    String servers;

    @Option(
            names = "--job-shards",
            paramLabel = "N",
            description = "For a new cluster: over how many servers its jobs can be spread. Default: 16.")
    String jobShards;

    @Option(names = "--ncpus", paramLabel = "N", description = "CPUs of each node. Default: the machine's.")
    String ncpus;

    @Option(names = "--mem", paramLabel = "SIZE", description = "Memory of each node. Default: the machine's.")
    String mem;

    @Option(names = "--ngpus", paramLabel = "N", description = "GPUs of each node. Default: the machine's.")
    String ngpus;

    @Option(
            names = "--port",
            paramLabel = "PORT",
            description = "The first server's HTTP port, on loopback. Default, or 0: any that is free.")
    String port;

    @Option(names = "--bootstrap", paramLabel = "HOST:PORT", description = "Use this Kafka, not the embedded broker.")
    String bootstrap;

    @Option(names = "--schema-registry", paramLabel = "URL", description = "Use this registry, not the built-in one.")
    String schemaRegistry;

    @Option(names = "--foreground", description = "Run until stopped, as systemd and containers expect.")
    boolean foreground;

    @Override
    public Integer call() throws IOException, InterruptedException {
        String user = LocalAccounts.ownName();
        HomeFolder home = new HomeFolder(ClusterHome.forNewCluster(System.getenv(), user));
        home.checkBelongsTo(user);
        Startup startup = new Startup(home, settings(home), this);
        if (foreground) {
            startup.inForeground();
        } else {
            startup.inBackground();
        }
        return 0;
    }

    private ClusterSettings settings(HomeFolder home) throws IOException {
        Map<String, String> given = new TreeMap<>();
        for (OptionSpec option : spec.commandLine().getParseResult().matchedOptions()) {
            if (option.getValue() instanceof String value) {
                given.put(option.longestName().substring(2), value);
            }
        }
        // The kernel's word for it, which needs no name service.
        String hostName =
                Files.readAllLines(Path.of("/proc/sys/kernel/hostname")).get(0);
        try {
            return ClusterSettings.resolve(home.rememberedSettings(), given, hostName);
        } catch (IllegalArgumentException badValue) {
            throw new ParameterException(spec.commandLine(), badValue.getMessage());
        }
    }

    @Override
    public void progress(String step) {
        spec.commandLine().getErr().println(step);
    }

    @Override
    public void ready(String summary) {
        spec.commandLine().getOut().println(summary);
    }
}
