package org.millrace.projections.job;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
    private final Map<JobId, String> hostOf = new HashMap<>();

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
        return List.copyOf(hostOf.keySet());
    }

    /**
     * Lists the job's run as it is now, or takes it off. A run never moves to another host.
     *
     * @param config as the job's shard has it
     * @return the host whose list changed
     */
    public Optional<String> update(Job job, Config config) {
        Optional<ListedRun> run = RunListing.of(job, config);
        if (run.isEmpty()) {
            Optional<String> host = Optional.ofNullable(hostOf.remove(job.id()));
            host.map(byHost::get).ifPresent(listed -> {
                listed.runs.remove(job.id());
                listed.revision++;
            });
            return host;
        }
        String host = job.run().orElseThrow().allocation().firstHost();
        hostOf.put(job.id(), host);
        HostRuns listed = byHost.computeIfAbsent(host, name -> new HostRuns());
        if (run.get().equals(listed.runs.put(job.id(), run.get()))) {
            return Optional.empty();
        }
        listed.revision++;
        return Optional.of(host);
    }
}
