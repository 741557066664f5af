package org.millrace.tools.log;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.ClusterHome;
import org.millrace.owner.stream.StorePage;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.OwnerKind;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.snapshot.SnapshotHeader;
import org.millrace.server.events.EventReader;
import org.millrace.server.replay.AccountingRebuild;
import org.millrace.server.replay.Replay;
import org.millrace.server.replay.StoreRebuild;
import org.millrace.server.replay.Verification;
import org.millrace.tools.LaunchException;
import org.millrace.tools.launcher.daemon.ControlSocket;
import org.millrace.tools.launcher.daemon.Daemon;
import org.millrace.tools.launcher.daemon.LocalCluster;
import org.millrace.tools.launcher.home.ClusterSettings;
import org.millrace.tools.launcher.local.Maintenance;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "replay",
        description = {
            "Rebuild state from the oldest snapshot and the events after it, to check it or to mend it.",
            "No job is launched by it. For managers only."
        },
        footer = {"%nExample:", "  millrace replay --verify", "  millrace replay --rebuild jobs/3"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class ReplayCommand implements Callable<Integer>, Daemon.Watcher {
    private static final String ALL = "all";
    private static final String ACCOUNTING = "accounting";

    /** The daemon serves each on a thread of its own. */
    private static final int PAGES_AT_ONCE = 8;

    static final class Mode {
        @Option(
                names = "--verify",
                required = true,
                description =
                        "Compare every live store with its events. The exit status is 0 only if all are equal; else the first difference is named.")
        boolean verify;

        @Option(
                names = "--rebuild",
                required = true,
                paramLabel = "WHAT",
                description =
                        "Remake one store (jobs/3), all of an owner's (admission, jobs, nodes, scheduler), accounting, or all. A running cluster is stopped meanwhile, and its jobs go on.")
        @Nullable
        String rebuild;
    }

    @ArgGroup(multiplicity = "1")
    Mode mode;

    @Override
    public Integer call() throws IOException, InterruptedException {
        LocalCluster cluster = LocalCluster.find();
        String what = mode.rebuild;
        if (what == null) {
            return verify(cluster);
        }
        requireKnown(what, new ClusterSettings(cluster.home().rememberedSettings()).layout());
        Maintenance.run(cluster.home(), this, (client, settings) -> {
            try (ClusterLog log = ClusterLog.of(client, settings)) {
                rebuild(what, log, cluster.home().shared());
            }
        });
        System.out.println("Rebuilt " + what + " from the events.");
        return 0;
    }

    private int verify(LocalCluster cluster) throws IOException {
        ExecutorService askers = Executors.newFixedThreadPool(PAGES_AT_ONCE);
        try (ClusterLog log = ClusterLog.of(cluster);
                Replay replay =
                        new Replay(log.kafka(), log.wire(), heldHere(cluster, published(log)), this::progress)) {
            Optional<String> difference = new Verification(
                            replay,
                            log.wire(),
                            (shard, after) -> CompletableFuture.supplyAsync(() -> page(cluster, shard, after), askers))
                    .firstDifference(this::progress);
            System.out.println(difference
                    .map(first -> "The state differs from the events in " + first
                            + "\n`millrace replay --rebuild STORE` remakes a store.")
                    .orElse("Verified: all " + replay.ids().size() + " stores hold what their " + replay.eventsApplied()
                            + " events say" + since(replay.base()) + "."));
            return difference.isEmpty() ? 0 : 1;
        } finally {
            askers.shutdownNow();
        }
    }

    private static String since(SnapshotHeader base) {
        return base.isEmpty() ? "" : ", since the snapshot of " + Moments.show(base.takenAt());
    }

    /** A partition's topics are made first. If it was then never published, it has no events and no store. */
    private static List<ShardId> published(ClusterLog log) {
        List<ShardId> all = log.shards();
        Map<TopicPartition, Long> ends = log.kafka()
                .stableOffsets(all.stream().map(EventReader::partitionOf).toList());
        return all.stream()
                .filter(shard -> shard.kind() != OwnerKind.SCHEDULER
                        || ends.getOrDefault(EventReader.partitionOf(shard), 0L) > 0)
                .toList();
    }

    private static List<ShardId> heldHere(LocalCluster cluster, List<ShardId> all) throws IOException {
        List<String> local =
                cluster.ask(ControlSocket.Request.LOCAL_STORES, "").lines().toList();
        List<ShardId> elsewhere =
                all.stream().filter(shard -> !local.contains(shard.toString())).toList();
        if (!elsewhere.isEmpty()) {
            System.out.println("Not compared, as no server of this machine holds them: " + elsewhere);
        }
        return all.stream().filter(shard -> !elsewhere.contains(shard)).toList();
    }

    private static StorePage page(LocalCluster cluster, ShardId shard, String after) {
        try {
            String answer = cluster.ask(ControlSocket.Request.STORE_PAGE, shard + " " + after);
            return StorePage.CODEC.fromJson(new ObjectMapper().readTree(answer));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Before the cluster is stopped for it. Which partitions have schedulers is known only from Kafka. */
    private static void requireKnown(String what, Layout layout) {
        boolean isStore = layout.allShards().stream().anyMatch(shard -> names(what, shard));
        if (!isStore && !what.equals(ACCOUNTING) && !what.startsWith(OwnerKind.SCHEDULER.label() + ".")) {
            throw noSuchStore(what);
        }
    }

    private static LaunchException noSuchStore(String what) {
        String owners = Arrays.stream(OwnerKind.values()).map(OwnerKind::label).collect(Collectors.joining(", "));
        return new LaunchException("no store is named " + what + ". Name one such as jobs/3, an owner (" + owners
                + "), accounting, or all.");
    }

    private static boolean names(String what, ShardId shard) {
        return List.of(ALL, shard.kind().label(), shard.family(), shard.toString())
                .contains(what);
    }

    private void rebuild(String what, ClusterLog log, ClusterHome home) throws IOException {
        List<ShardId> shards =
                log.shards().stream().filter(shard -> names(what, shard)).toList();
        if (!what.equals(ACCOUNTING)) {
            if (shards.isEmpty()) {
                throw noSuchStore(what);
            }
            new StoreRebuild(log.kafka(), log.wire(), home.stores()).run(shards, this::progress);
        }
        if (what.equals(ACCOUNTING) || what.equals(ALL)) {
            AccountingRebuild.run(log.kafka(), log.wire(), log.layout(), home.accounting(), this::progress);
        }
    }

    @Override
    public void progress(String step) {
        System.err.println(step);
    }

    @Override
    public void ready(String summary) {
        progress(summary);
    }
}
