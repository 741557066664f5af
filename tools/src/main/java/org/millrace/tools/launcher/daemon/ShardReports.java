package org.millrace.tools.launcher.daemon;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.millrace.ifl.Ifl;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.job.JobRef;
import org.millrace.model.status.Query;
import org.millrace.owner.stream.StorePage;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.OwnerKind;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.tools.LaunchException;

/** What a server tells {@code millrace} about shards, whichever server holds them. */
record ShardReports(ServerHost host) {
    private static final Duration TIME_FOR_A_PAGE = Duration.ofSeconds(50);

    /** A line for each: its number, its owner, and how many unfinished jobs it has. An array counts as one. */
    String jobShards(Ifl pbs) {
        Map<ShardId, Long> jobs = pbs.query(Query.all(ObjectKind.JOB).showing(List.of("job_state"))).orThrow().stream()
                .map(job -> JobRef.parse(job.name(), server -> true).number())
                .collect(Collectors.groupingBy(number -> layout().shardOf(Address.job(number)), Collectors.counting()));
        return layout().shards(OwnerKind.JOBS).stream()
                .map(shard -> "%-2d  %s  %d\n".formatted(shard.number(), ownerOf(shard), jobs.getOrDefault(shard, 0L)))
                .collect(Collectors.joining());
    }

    String localStores() {
        return layout().allShards(host.server().config()).stream()
                .filter(shard -> localPortOf(shard).isPresent())
                .map(shard -> shard + "\n")
                .collect(Collectors.joining());
    }

    /** @param argument a shard's name and, after a blank, the key that the page follows */
    String storePage(String argument) {
        String[] words = argument.split(" ", 2);
        ShardId shard = layout().allShards(host.server().config()).stream()
                .filter(each -> each.toString().equals(words[0]))
                .findFirst()
                .orElseThrow(() -> new LaunchException("no store is named " + words[0]));
        int port = localPortOf(shard)
                .orElseThrow(() -> new LaunchException(shard + " has moved to " + ownerOf(shard) + ". Try again."));
        if (port == host.instance().port()) {
            StorePage page = host.server().inspection().page(words[0], words.length > 1 ? words[1] : "");
            return StorePage.CODEC.toJson(page).toString();
        }
        Path socket = host.daemon().home().controlSocket(port);
        return ControlSocket.ask(socket, ControlSocket.Request.STORE_PAGE, argument, TIME_FOR_A_PAGE)
                .orElseThrow(
                        () -> new LaunchException(ownerOf(shard) + ", which holds " + shard + ", does not answer"));
    }

    private Optional<Integer> localPortOf(ShardId shard) {
        String owner = ownerOf(shard);
        return host.daemon().home().shared().localServers().entrySet().stream()
                .filter(server -> server.getValue().equals(owner))
                .map(Map.Entry::getKey)
                .findFirst();
    }

    private Layout layout() {
        return host.settings().layout();
    }

    private String ownerOf(ShardId shard) {
        return host.server().shards().ownerOf(shard);
    }
}
