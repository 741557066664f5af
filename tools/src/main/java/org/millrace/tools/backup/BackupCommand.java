package org.millrace.tools.backup;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.apache.kafka.common.KafkaException;
import org.millrace.server.backup.Backup;
import org.millrace.tools.LaunchException;
import org.millrace.tools.launcher.daemon.LocalCluster;
import org.millrace.tools.launcher.home.ClusterSettings;
import org.millrace.tools.launcher.home.HomeFolder;
import org.millrace.tools.launcher.home.HomeLock;
import org.millrace.tools.launcher.local.Maintenance;
import org.millrace.tools.log.ClusterLog;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "backup",
        description = {
            "Write the cluster's history, scripts, environments and schemas to a file.",
            "The cluster may be up or down. Run it as the cluster's own account."
        },
        footer = {"%nExample:", "  millrace backup /var/backups/head.backup"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class BackupCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "An earlier backup there is replaced once the new one is whole.")
    Path file;

    @Override
    public Integer call() throws IOException, InterruptedException {
        LocalCluster cluster = LocalCluster.find();
        HomeFolder home = cluster.home();
        ClusterSettings settings = Maintenance.settingsOf(home);
        Backup.requireReplaceable(file);
        if (HomeLock.holders(home).isEmpty()) {
            Maintenance.run(home, new Progress(), (kafka, same) -> write(ClusterLog.of(kafka, settings), settings));
        } else {
            write(ClusterLog.of(cluster), settings);
        }
        return 0;
    }

    private void write(ClusterLog log, ClusterSettings settings) throws IOException {
        try (log) {
            Backup.Summary made = new Backup(log.kafka(), log.wire().registry(), new Progress()::progress)
                    .write(file, settings.name(), settings.ofLocalNodes());
            System.out.printf(
                    "Wrote cluster %s as of %s to %s: %d records in %d bytes. Decisions paused for %d ms.%n",
                    settings.name(),
                    made.header().takenAt(),
                    file,
                    made.records(),
                    Files.size(file),
                    made.pause().toMillis());
        } catch (KafkaException failure) {
            throw new LaunchException("no backup was made, since a request to Kafka failed", failure);
        }
    }
}
