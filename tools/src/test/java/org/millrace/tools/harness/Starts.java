package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.millrace.model.job.JobId;
import org.millrace.schemas.run.Launch;
import org.millrace.schemas.run.RunId;

/** Every start of a script on any host. A job that ran twice needs an excuse. */
final class Starts {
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

    void checkNoneIsRepeated() {
        byJob.forEach((job, launches) -> {
            assertThat(launches).extracting(Launch::id).as("runs of %s", job).doesNotHaveDuplicates();
            launches.stream()
                    .sorted(Comparator.comparingInt(launch -> launch.id().version()))
                    .limit(launches.size() - 1L)
                    .forEach(earlier -> assertThat(mayRunAgain(earlier))
                            .as("%s may be followed by another run", earlier.id())
                            .isTrue());
        });
    }

    private boolean mayRunAgain(Launch run) {
        boolean cutShort = lost.contains(run.id())
                || rerunByRequest.contains(run.id().job().number())
                || run.allocation().slots().stream().anyMatch(slot -> failedHosts.contains(slot.host()));
        return cutShort && "True".equals(run.attributes().get("Rerunable"));
    }
}
