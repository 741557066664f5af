package org.millrace.server.hook;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.commands.admission.job.Destinations;
import org.millrace.commands.job.step.Access;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Submission;
import org.millrace.model.access.Identity;
import org.millrace.model.attribute.AttributeDef;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.config.HookEvent;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.request.ResourceValues;
import org.millrace.model.status.Status;
import org.millrace.schemas.envelope.Screening;

/** Passes submissions, changes and moves through {@code queuejob}, {@code modifyjob} and {@code movejob} hooks. */
final class RequestHooks {
    private final HookChain chain;
    private final ClusterView cluster;
    private final Identity caller;

    RequestHooks(HookChain chain, ClusterView cluster, Identity caller) {
        this.chain = chain;
        this.cluster = cluster;
        this.caller = caller;
    }

    /** A request that is plainly bad or not the caller's to make is refused before any hook sees it. */
    Screened screen(Call call) {
        try {
            cluster.config().requireAccess(caller);
            if (call instanceof Call.SubmitJob submit) {
                return submit(submit.job());
            }
            if (call instanceof Call.SubmitReservation reservation) {
                return new ReservationHooks(chain, cluster, caller).screen(reservation);
            }
            return call instanceof Call.AlterJob alter ? alter(alter) : move((Call.MoveJob) call);
        } catch (PbsException refusal) {
            if (refusal.error().isOutage()) {
                throw refusal;
            }
            return new Screened(call, Screening.refusing(refusal));
        }
    }

    /** Hooks see one resource list at a time. Their other changes are to the job. */
    private Screened submit(Submission job) {
        SortedMap<String, String> attributes = canonical(job.attributes(), false);
        attributes.values().removeIf(String::isEmpty);
        Changes toJob = Changes.NONE;
        List<Map<String, String>> requests = new ArrayList<>();
        SortedMap<String, String> setByHooks = new TreeMap<>();
        for (Map<String, String> request :
                job.requests().isEmpty() ? List.of(Map.<String, String>of()) : job.requests()) {
            SortedMap<String, String> shown = shown(job, attributes, request);
            Changes changes = run(HookEvent.QUEUEJOB, toJob.appliedTo(shown), Map.of("job_id", ""));
            Changes toResources = changes.under(Changes.RESOURCE);
            requests.add(toResources.appliedTo(request));
            toResources
                    .values()
                    .keySet()
                    .forEach(name -> setByHooks.merge(
                            Changes.RESOURCE + name,
                            request.getOrDefault(name, ""),
                            (first, next) -> first.isEmpty() ? next : first));
            toJob = toJob.then(changes.without(Changes.RESOURCE));
        }
        Changes toAttributes = toJob.without(Changes.VARIABLE);
        toAttributes.values().keySet().forEach(name -> setByHooks.put(name, attributes.getOrDefault(name, "")));
        Submission changed = new Submission(
                toAttributes.appliedTo(attributes),
                requests,
                job.script(),
                job.command(),
                toJob.under(Changes.VARIABLE).appliedTo(job.environment()),
                job.submitArguments());
        return new Screened(new Call.SubmitJob(changed), new Screening(setByHooks, null));
    }

    /** As in PBS, it has the defaults that {@code qsub} gives and none of the queue's. */
    private SortedMap<String, String> shown(
            Submission job, Map<String, String> attributes, Map<String, String> request) {
        SortedMap<String, String> shown = AttributeTable.JOB.defaults();
        shown.remove("project");
        shown.putAll(attributes);
        shown.computeIfPresent("queue", (name, destination) -> queueOf(destination));
        request.forEach((name, value) -> shown.put(Changes.RESOURCE + name, resource(name, value)));
        job.environment().forEach((name, value) -> shown.put(Changes.VARIABLE + name, value));
        shown.put(Changes.VARIABLE + "PBS_O_HOST", caller.host());
        shown.put("Job_Owner", caller.toString());
        shown.put("Submit_Host", caller.host());
        shown.put("Submit_arguments", job.submitArguments());
        if (job.script().length == 0 && !job.command().isEmpty()) {
            shown.put("executable", job.command().get(0));
            shown.put(
                    "argument_list",
                    String.join(" ", job.command().subList(1, job.command().size())));
        }
        return shown;
    }

    private Screened alter(Call.AlterJob call) {
        Status before = callersJob(call.job());
        SortedMap<String, String> asked = canonical(call.changes(), true);
        Changes changes = run(
                HookEvent.MODIFYJOB, asked, Map.of("job_id", before.name(), "job_o", ClusterView.attributesOf(before)));
        SortedMap<String, String> all = new TreeMap<>(asked);
        all.putAll(changes.asTexts());
        SortedMap<String, String> setByHooks = new TreeMap<>();
        changes.values().keySet().forEach(name -> setByHooks.put(name, asked.getOrDefault(name, "")));
        return new Screened(new Call.AlterJob(call.job(), all), new Screening(setByHooks, null));
    }

    private Screened move(Call.MoveJob call) {
        Status before = callersJob(call.job());
        SortedMap<String, String> moved = ClusterView.attributesOf(before);
        moved.put(
                "queue",
                Destinations.resolve(call.destination(), cluster.config()).name());
        Changes changes = run(
                HookEvent.MOVEJOB,
                moved,
                Map.of("job_id", before.name(), "src_queue", before.get("queue").orElseThrow()));
        String destination = changes.appliedTo(moved).getOrDefault("queue", "");
        return new Screened(new Call.MoveJob(call.job(), destination), Screening.UNCHANGED);
    }

    private Changes run(HookEvent event, SortedMap<String, String> job, Map<String, Object> details) {
        return chain.run(new HookCall(event, caller.user(), caller.host(), job, details), cluster)
                .orThrow();
    }

    private Status callersJob(String id) {
        Status job = cluster.job(id);
        Identity owner = new Identity(
                job.get("euser").orElseThrow(), job.get("Submit_Host").orElseThrow(), List.of());
        Access.require(cluster.config(), caller, owner);
        return job;
    }

    /** Names and values have many spellings, and a hook checks for one. */
    private SortedMap<String, String> canonical(Map<String, String> given, boolean withResources) {
        SortedMap<String, String> canonical = new TreeMap<>();
        given.forEach((name, value) -> {
            AttributeDef attribute = AttributeTable.JOB.require(name);
            String part = AttributeTable.partOf(name);
            if (attribute.isReadOnly()) {
                throw PbsError.READ_ONLY.about(" " + attribute.name());
            } else if (withResources && attribute.holdsResources()) {
                canonical.put(Changes.RESOURCE + part, value.isEmpty() ? "" : resource(part, value));
            } else if (attribute.holdsResources() || name.contains(".")) {
                throw PbsError.UNDEFINED_ATTRIBUTE.about(name).advising("resources go in the job's resource list");
            } else {
                canonical.put(attribute.name(), value.isEmpty() ? "" : attribute.canonical(value));
            }
        });
        return canonical;
    }

    private String resource(String name, String value) {
        return ResourceValues.jobWide(name, value, cluster.config().resources());
    }

    private static String queueOf(String destination) {
        return destination.replaceFirst("@.*", "").strip();
    }
}
