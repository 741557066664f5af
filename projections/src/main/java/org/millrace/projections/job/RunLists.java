package org.millrace.projections.job;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.commands.job.shown.RunListing;
import org.millrace.model.alternative.Alternatives;
import org.millrace.model.config.Config;
import org.millrace.model.job.JobId;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.Run;
import org.millrace.schemas.payload.Payload;
import org.millrace.schemas.run.Launch;
import org.millrace.schemas.run.ListedRun;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.RunList;

/** The runs that belong on each host's agent. The caller keeps other threads out. */
public final class RunLists {
    private final Map<String, HostRuns> byHost = new HashMap<>();
    private final Map<JobId, Set<String>> hostsOf = new HashMap<>();

    private static final class HostRuns {
        final SortedMap<JobId, ListedRun> runs = new TreeMap<>();
        long revision;
    }

    public static Launch launch(Job job, Config config, Payload payload) {
        Run run = job.run().orElseThrow();
        SortedMap<String, String> attributes = new TreeMap<>(job.attributes());
        Selections.selected(job).ifPresent(number -> attributes.put(Alternatives.SELECTED, number));
        return new Launch(
                new RunId(job.id(), run.version()),
                config.serverName(),
                job.owner(),
                job.spec().queue(),
                JobValues.submitQueue(job),
                attributes,
                job.request(),
                run.allocation(),
                config.server().flag("job_login_shell"),
                payload);
    }

    public RunList of(String host) {
        HostRuns listed = byHost.get(host);
        return listed == null
                ? new RunList(0, List.of())
                : new RunList(listed.revision, List.copyOf(listed.runs.values()));
    }

    public boolean lists(String host, RunId run) {
        HostRuns listed = byHost.get(host);
        ListedRun found = listed == null ? null : listed.runs.get(run.job());
        return found != null && found.id().equals(run);
    }

    /** Every job and subjob that is on some list. */
    public List<JobId> jobs() {
        return List.copyOf(hostsOf.keySet());
    }

    /**
     * Lists the job's run as it is now, or takes it off.
     *
     * @param config as the job's shard has it
     * @return the hosts whose lists changed
     */
    public List<String> update(Job job, Config config) {
        Map<String, ListedRun> entries = RunListing.byHost(job, config);
        Set<String> before =
                entries.isEmpty() ? hostsOf.remove(job.id()) : hostsOf.put(job.id(), Set.copyOf(entries.keySet()));
        List<String> changed = new ArrayList<>();
        for (String host : Objects.requireNonNullElse(before, Set.<String>of())) {
            if (!entries.containsKey(host)) {
                listOf(host).runs.remove(job.id());
                changed.add(host);
            }
        }
        entries.forEach((host, entry) -> {
            if (!entry.equals(listOf(host).runs.put(job.id(), entry))) {
                changed.add(host);
            }
        });
        changed.forEach(host -> listOf(host).revision++);
        return changed;
    }

    private HostRuns listOf(String host) {
        return byHost.computeIfAbsent(host, name -> new HostRuns());
    }
}
