package org.millrace.tools.backup;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.ClusterHome;
import org.millrace.schemas.registry.RegistryClient;
import org.millrace.server.backup.BackupHeader;
import org.millrace.server.backup.CheckedBackup;
import org.millrace.server.backup.Restore;
import org.millrace.server.identity.LocalAccounts;
import org.millrace.tools.LaunchException;
import org.millrace.tools.launcher.config.ServerConfig;
import org.millrace.tools.launcher.daemon.LocalCluster;
import org.millrace.tools.launcher.home.ClusterSettings;
import org.millrace.tools.launcher.home.HomeFolder;
import org.millrace.tools.launcher.home.HomeLock;
import org.millrace.tools.launcher.local.Maintenance;
import org.millrace.tools.log.ClusterLog;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "restore",
        description = {
            "Make a cluster out of a backup, in a new home or in place of a cluster that has never had a job.",
            "The whole file is checked first, and a restore that fails is undone."
        },
        sortOptions = false,
        footer = {"%nExample:", "  export MILLRACE_HOME=/srv/new", "  millrace restore head.backup && millrace up"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class RestoreCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "What `millrace backup` wrote.")
    Path file;

    @Option(names = "--check", description = "Only check that the file is whole.")
    boolean check;

    @Option(names = "--bootstrap", paramLabel = "HOST:PORT", description = "Use this Kafka, not the embedded broker.")
    @Nullable
    String bootstrap;

    @Option(
            names = "--schema-registry",
            paramLabel = "URL",
            description = "Use this registry, not the built-in one. It must have the backup's schemas, by their ids.")
    @Nullable
    String schemaRegistry;

    @Option(names = "--config", paramLabel = "FILE", description = "Restore for `millrace server` with this config.")
    @Nullable
    Path configFile;

    @Override
    public Integer call() throws IOException, InterruptedException {
        refuseIdleOptions();
        CheckedBackup backup = CheckedBackup.of(file);
        BackupHeader header = backup.header();
        String what = "cluster %s as of %s".formatted(header.cluster(), header.takenAt());
        if (check) {
            System.out.println(file + " is whole. It holds " + what + ", in " + backup.records() + " records.");
            return 0;
        }
        Optional<ServerConfig> site = Optional.ofNullable(configFile).map(ServerConfig::read);
        HomeFolder home = new HomeFolder(site.map(ServerConfig::home)
                .orElseGet(() -> ClusterHome.forNewCluster(System.getenv(), LocalAccounts.ownName())));
        home.checkBelongsTo(LocalAccounts.ownName());
        ClusterSettings settings =
                site.map(config -> ofSite(config, header)).orElseGet(() -> ofThisMachine(home, header));
        boolean isUp = !HomeLock.holders(home).isEmpty();
        restore(backup, home, settings, isUp);
        String start = site.isPresent() ? "`millrace server`" : "`millrace up`";
        System.out.println("Restored " + what + "." + (isUp ? "" : " " + start + " starts it."));
        return 0;
    }

    private void refuseIdleOptions() {
        Map<String, String> options = options();
        if (configFile != null && !options.isEmpty()) {
            throw new LaunchException("--" + options.keySet().iterator().next()
                    + " does not go with --config, which says where Kafka is.");
        }
        if (check && (configFile != null || !options.isEmpty())) {
            throw new LaunchException("--check reads only the file, and takes no other option.");
        }
    }

    private Map<String, String> options() {
        Map<String, String> options = new TreeMap<>();
        Optional.ofNullable(bootstrap).ifPresent(address -> options.put("bootstrap", address));
        Optional.ofNullable(schemaRegistry).ifPresent(url -> options.put("schema-registry", url));
        return options;
    }

    private static ClusterSettings ofSite(ServerConfig config, BackupHeader header) {
        if (!config.name().equals(header.cluster()) || !config.layout().equals(header.layout())) {
            throw new LaunchException("the backup needs name = %s and job-shards = %d. Set them in %s."
                    .formatted(header.cluster(), header.jobShards(), config.file()));
        }
        return ClusterSettings.of(config);
    }

    /** The backup decides what job ids depend on, and suggests the local nodes. */
    private ClusterSettings ofThisMachine(HomeFolder home, BackupHeader header) {
        Properties remembered = home.rememberedSettings();
        new ClusterSettings(remembered).configFile().ifPresent(config -> {
            throw new LaunchException("this cluster is run by `millrace server`. Add --config " + config + ".");
        });
        boolean isNew = remembered.isEmpty();
        Properties values = new Properties();
        ClusterSettings.LOCAL_NODES.forEach(name ->
                Optional.ofNullable(header.settings().get(name)).ifPresent(value -> values.setProperty(name, value)));
        values.putAll(remembered);
        if (isNew) {
            values.putAll(options());
        }
        values.putAll(Map.of("name", header.cluster(), "job-shards", Integer.toString(header.jobShards())));
        return ClusterSettings.resolve(values, options(), header.cluster());
    }

    private static void restore(CheckedBackup backup, HomeFolder home, ClusterSettings settings, boolean isUp)
            throws IOException, InterruptedException {
        if (isUp) {
            // So that a cluster which is in use is not stopped only to be refused.
            try (ClusterLog log = ClusterLog.of(new LocalCluster(home))) {
                Restore.requireUnused(log.kafka(), log.wire());
            }
        }
        Progress watcher = new Progress();
        RegistryClient registry =
                settings.schemaRegistry().map(RegistryClient::new).orElse(null);
        Maintenance.run(
                home,
                settings,
                watcher,
                (kafka, same) -> new Restore(kafka, registry, home.shared(), watcher::progress)
                        .run(backup, () -> home.remember(settings)));
    }
}
