package org.millrace.tools.simulate.workload;

import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.millrace.ifl.Ifl;
import org.millrace.model.access.Identity;
import org.millrace.model.alternative.Alternatives;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.request.Request;
import org.millrace.model.request.RequestDefaults;
import org.millrace.model.request.Requests;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ValueType;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;

/** The finished jobs that a cluster still has, as far as the caller may see them. */
public final class OwnHistory {
    private static final String RESOURCE = "Resource_List.";
    private static final String RUN_TIME = "resources_used.walltime";
    private static final List<String> COPIED = List.of("project", "Priority", "Rerunable");
    private static final List<String> READ = List.of(
            "job_state",
            "euser",
            "egroup",
            "Submit_Host",
            "queue",
            "submit_queue",
            "ctime",
            "etime",
            "stime",
            "Resource_List",
            RUN_TIME,
            Alternatives.LIST,
            Alternatives.SELECTED,
            "partition");

    private OwnHistory() {}

    public static Workload read(Ifl pbs) {
        Query query = Query.all(ObjectKind.JOB)
                .with(Query.Option.HISTORY)
                .with(Query.Option.SUBJOBS)
                .showing(Stream.concat(READ.stream(), COPIED.stream()).toList());
        List<TracedJob> jobs = new ArrayList<>();
        int skipped = 0;
        for (Status job : pbs.query(query).found()) {
            if (!job.name().contains("[]") && "FX".contains(job.get("job_state").orElseThrow())) {
                if (job.get("stime").isPresent() && job.get(RUN_TIME).isPresent()) {
                    jobs.add(traced(job));
                } else {
                    skipped++;
                }
            }
        }
        String server = pbs.status(ObjectKind.SERVER).get(0).name();
        return new Workload("the history of " + server, jobs, skipped, 0, Map.of(), ZoneId.systemDefault());
    }

    private static TracedJob traced(Status job) {
        Map<String, String> attributes = new HashMap<>();
        COPIED.forEach(name -> job.get(name).ifPresent(value -> attributes.put(name, value)));
        job.get("partition").ifPresent(partition -> attributes.put("partition", partition));
        String queue = TracedJob.ordinary(job.get("queue").orElseThrow());
        List<Map<String, String>> requests = requestsOf(job);
        return new TracedJob(
                Instant.ofEpochSecond(Long.parseLong(
                        job.get("etime").or(() -> job.get("ctime")).orElseThrow())),
                new Identity(
                        job.get("euser").orElseThrow(),
                        job.get("Submit_Host").orElse(TracedJob.HOST),
                        job.get("egroup").stream().toList()),
                job.get("submit_queue").orElse(queue),
                queue,
                attributes,
                requests,
                requests.size() == 1
                        ? 0
                        : job.get(Alternatives.SELECTED).map(Integer::parseInt).orElse(1) - 1,
                Math.max(1, ValueType.DURATION.amount(job.get(RUN_TIME).orElseThrow())));
    }

    private static List<Map<String, String>> requestsOf(Status job) {
        List<Map<String, String>> alternatives = partsOf(job, Alternatives.LIST + ".").values().stream()
                .map(OwnHistory::resourceList)
                .toList();
        return alternatives.size() > 1 ? alternatives : List.of(partsOf(job, RESOURCE));
    }

    /** From an alternative as it could be given after {@code -l}. Its chunks become a {@code select}, if they are not. */
    private static Map<String, String> resourceList(String listed) {
        SortedMap<String, String> resources = new TreeMap<>();
        for (String item : listed.split("(?<!\\\\),(?=[\\w-]+=)", -1)) {
            resources.put(
                    StringUtils.substringBefore(item, "="),
                    StringUtils.substringAfter(item, "=").replace("\\,", ","));
        }
        if (!resources.containsKey("select")) {
            SortedMap<String, String> known = new TreeMap<>(resources);
            known.keySet().removeIf(name -> ResourceCatalog.BUILT_IN.find(name).isEmpty());
            Request request = Requests.build(known, RequestDefaults.initial(), ResourceCatalog.BUILT_IN);
            Stream.of("select", "place")
                    .forEach(name -> resources.put(name, request.resources().get(name)));
        }
        return resources;
    }

    private static Map<String, String> partsOf(Status job, String prefix) {
        Map<String, String> parts = new LinkedHashMap<>();
        job.attributes().stream()
                .filter(attribute -> attribute.name().startsWith(prefix))
                .forEach(attribute -> parts.put(attribute.name().substring(prefix.length()), attribute.value()));
        return parts;
    }
}
