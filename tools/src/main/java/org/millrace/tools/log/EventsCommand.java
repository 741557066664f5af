package org.millrace.tools.log;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.millrace.model.access.Identity;
import org.millrace.model.job.JobId;
import org.millrace.schemas.envelope.CommonEvent;
import org.millrace.schemas.envelope.OwnerKind;
import org.millrace.schemas.envelope.Row;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.JobRow;
import org.millrace.schemas.snapshot.SnapshotHeader;
import org.millrace.server.events.EventFilter;
import org.millrace.server.events.EventReader;
import org.millrace.server.events.LoggedEvent;
import org.millrace.server.snapshot.SnapshotCatalog;
import org.millrace.server.snapshot.SnapshotReader;
import org.millrace.tools.launcher.daemon.LocalCluster;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "events",
        description = {
            "Print the cluster's events, oldest first.",
            "An event must meet every kind of filter, and one value of a filter that is repeated. For managers only."
        },
        sortOptions = false,
        footer = {
            "%nExample:",
            "  millrace events --job 7",
            "  millrace events --follow --since 0s --type Finished --json"
        })
public final class EventsCommand implements Callable<Integer> {
    private static final Duration POLL = Duration.ofMillis(500);

    @Option(names = "--job", paramLabel = "ID", description = "Events that name this job, array or subjob.")
    List<String> jobs = new ArrayList<>();

    @Option(names = "--node", paramLabel = "NAME", split = ",", description = "Events that name this node.")
    List<String> nodes = new ArrayList<>();

    @Option(
            names = "--user",
            paramLabel = "NAME",
            split = ",",
            description = "What this user asked for, and what happened to their jobs.")
    List<String> users = new ArrayList<>();

    @Option(names = "--type", paramLabel = "NAME", split = ",", description = "Events of this type, such as Finished.")
    List<String> types = new ArrayList<>();

    @Option(
            names = "--since",
            paramLabel = "TIME",
            converter = Moments.class,
            description = "From this time on: 2030-01-31, 2030-01-31T12:00, or how long ago, such as 10m.")
    @Nullable
    Instant since;

    @Option(names = "--until", paramLabel = "TIME", converter = Moments.class, description = "Before this time.")
    @Nullable
    Instant until;

    @Option(
            names = {"-f", "--follow"},
            description = "Go on printing events as they happen.")
    boolean follow;

    @Option(names = "--json", description = "Print each event whole, as a line of JSON.")
    boolean json;

    private final Map<Long, String> owners = new HashMap<>();

    @Override
    public Integer call() throws IOException {
        LocalCluster cluster = LocalCluster.find();
        JobNames names = JobNames.of(cluster);
        EventFilter filter =
                new EventFilter(jobs.stream().map(names::parse).toList(), nodes, users, types, since, until);
        Output out = new Output();
        try (ClusterLog log = ClusterLog.of(cluster);
                EventReader reader = open(log)) {
            boolean more = true;
            while (more) {
                List<LoggedEvent> batch = reader.poll(POLL);
                batch.forEach(this::noteOwner);
                if (follow && batch.stream().anyMatch(EventsCommand::mayPublishPartition)) {
                    reader.include(log.shards());
                }
                List<String> lines = batch.stream()
                        .filter(event -> filter.matches(event, number -> Optional.ofNullable(owners.get(number))))
                        .map(event -> json ? event.toJson().toString() : EventLine.of(event))
                        .toList();
                more = out.print(lines) && (!reader.isCaughtUp() || (follow && !isOver(batch)));
            }
        }
        return 0;
    }

    private EventReader open(ClusterLog log) {
        SnapshotHeader oldest = new SnapshotCatalog(log.kafka(), log.wire()).oldest();
        boolean beginsLater = since != null && since.isAfter(oldest.takenAt());
        if (!oldest.isEmpty() && !beginsLater) {
            System.err.println("Events from before " + Moments.show(oldest.takenAt()) + " are no longer kept.");
        }
        if (since != null && beginsLater && users.isEmpty()) {
            return new EventReader(
                    log.kafka(), log.wire(), EventReader.since(log.kafka(), log.shards(), since), follow);
        }
        // Only a job's first event says whose it is, or a snapshot.
        if (!users.isEmpty()) {
            new SnapshotReader(log.kafka(), log.wire(), oldest)
                    .rows(log.layout().shards(OwnerKind.JOBS), key -> true, (shard, key, row) -> noteOwner(row))
                    .read(progress -> {});
        }
        return EventReader.after(log.kafka(), log.wire(), oldest.positionsOf(log.shards()), follow);
    }

    private static boolean mayPublishPartition(LoggedEvent event) {
        return event.shard().equals(ShardId.ADMISSION) && event.record().event() instanceof CommonEvent.Configured;
    }

    private void noteOwner(LoggedEvent event) {
        if (event.record().event() instanceof JobEvent.Created created) {
            noteOwner(created.job(), created.owner());
        }
    }

    private void noteOwner(Row row) {
        if (row instanceof Job job) {
            noteOwner(job.id(), job.owner());
        } else if (row instanceof JobRow.Stub stub) {
            noteOwner(stub.id(), stub.owner());
        }
    }

    private void noteOwner(JobId job, Identity owner) {
        if (users.contains(owner.user())) {
            owners.put(job.number(), owner.user());
        }
    }

    private boolean isOver(List<LoggedEvent> batch) {
        Instant end = until;
        return end != null
                && Instant.now().isAfter(end.plus(POLL))
                && batch.stream().noneMatch(event -> event.record().at().isBefore(end));
    }
}
