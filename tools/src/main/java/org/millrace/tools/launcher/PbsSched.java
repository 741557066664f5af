package org.millrace.tools.launcher;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.millrace.model.error.PbsException;
import org.millrace.model.policy.Scheds;
import org.millrace.server.partition.DedicatedScheduler;
import org.millrace.tools.LaunchException;
import org.millrace.tools.launcher.daemon.LocalCluster;
import org.millrace.tools.log.ClusterLog;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "sched",
        description = {
            "Run one sched in this process until it is stopped. The servers then host it again.",
            "`pbs_sched` is the same command."
        },
        footer = {"%nExample:", "  millrace sched -I gpu"})
final class PbsSched implements Callable<Integer> {
    @Option(names = "-I", paramLabel = "NAME", description = "The sched to take over. Default: default.")
    String name = Scheds.DEFAULT;

    @Option(
            names = "--kafka-config",
            paramLabel = "FILE",
            description =
                    "What `millrace kafka-config --java` printed. Without it, you must be a manager on a server's host.")
    @Nullable
    Path kafkaConfig;

    @Override
    public Integer call() throws IOException, InterruptedException {
        System.setProperty("logback.configurationFile", "logback-console.xml");
        try (ClusterLog log = connect()) {
            Path stores = Files.createTempDirectory("pbs_sched");
            DedicatedScheduler scheduler = new DedicatedScheduler(name, log.kafka(), log.wire(), log.client(), stores);
            Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(scheduler, stores), "stop"));
            scheduler.run(System.out::println);
            return 0;
        } catch (PbsException refusal) {
            System.err.println("pbs_sched: " + LaunchException.describe(refusal) + " ("
                    + refusal.error().code() + ")");
            return 1;
        }
    }

    private ClusterLog connect() throws IOException {
        return kafkaConfig == null
                ? ClusterLog.of(LocalCluster.find())
                : ClusterLog.of(Utils.loadProps(kafkaConfig.toString()));
    }

    private static void stop(DedicatedScheduler scheduler, Path stores) {
        scheduler.close();
        try {
            Utils.delete(stores.toFile());
        } catch (IOException failure) {
            System.err.println("pbs_sched: cannot remove " + stores + ": " + LaunchException.describe(failure));
        }
    }
}
