package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.millrace.model.job.JobId;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.run.Launch;
import org.millrace.schemas.run.RunId;

/** Every start of a script on any host. A job that ran twice needs an excuse. */
final class Starts {
    private static final int NODE_FAILED = -20;

    private final Map<JobId, List<Launch>> byJob = new TreeMap<>();
    private final Set<RunId> lost = new HashSet<>();
    private final Set<Long> rerunByRequest = new HashSet<>();
    private final Set<String> failedHosts = new HashSet<>();

    void record(Launch launch) {
        byJob.computeIfAbsent(launch.id().job(), job -> new ArrayList<>()).add(launch);
    }

    void lost(RunId run) {
        lost.add(run);
    }

    void rerunRequested(long job) {
        rerunByRequest.add(job);
    }

    void hostFailed(String host) {
        failedHosts.add(host);
    }

    int of(JobId job) {
        return byJob.getOrDefault(job, List.of()).size();
    }

    int count() {
        return byJob.values().stream().mapToInt(List::size).sum();
    }

    void checkNoneIsRepeated(SimulatedCluster cluster) {
        Set<RunId> onFailedNodes = cluster.shards().stream()
                .flatMap(shard -> shard.events().stream())
                .map(EventRecord::event)
                .filter(JobEvent.Requeued.class::isInstance)
                .map(JobEvent.Requeued.class::cast)
                .filter(requeued -> requeued.exitStatus() == NODE_FAILED)
                .map(requeued -> new RunId(requeued.job(), requeued.runVersion()))
                .collect(Collectors.toSet());
        byJob.forEach((job, launches) -> {
            assertThat(launches).extracting(Launch::id).as("runs of %s", job).doesNotHaveDuplicates();
            launches.stream()
                    .sorted(Comparator.comparingInt(launch -> launch.id().version()))
                    .limit(launches.size() - 1L)
                    .forEach(earlier -> assertThat(mayRunAgain(earlier, onFailedNodes))
                            .as("%s may be followed by another run", earlier.id())
                            .isTrue());
        });
    }

    /** A host that was once silent excuses only the runs that were requeued for that. */
    private boolean mayRunAgain(Launch run, Set<RunId> onFailedNodes) {
        boolean cutShort = lost.contains(run.id())
                || rerunByRequest.contains(run.id().job().number())
                || (onFailedNodes.contains(run.id())
                        && run.allocation().slots().stream().anyMatch(slot -> failedHosts.contains(slot.host())));
        return cutShort && "True".equals(run.attributes().get("Rerunable"));
    }
}
