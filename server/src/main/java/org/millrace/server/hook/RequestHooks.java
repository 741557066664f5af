package org.millrace.server.hook;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.commands.admission.job.Destinations;
import org.millrace.commands.job.step.Access;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Submission;
import org.millrace.model.access.Identity;
import org.millrace.model.alternative.Alternatives;
import org.millrace.model.alternative.Expansion;
import org.millrace.model.alternative.ResourceLists;
import org.millrace.model.attribute.AttributeDef;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.config.HookEvent;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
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
        SortedMap<String, String> attributes = canonical(job.attributes());
        attributes.values().removeIf(String::isEmpty);
        List<SortedMap<String, String>> given = Expansion.of(cluster.config()).expand(job.requests(), Map.of());
        AlternativeRounds rounds = new AlternativeRounds(chain, cluster, given.size());
        HookCall call = callFor(HookEvent.QUEUEJOB, shown(job, attributes), Map.of("job_id", ""));
        List<Map<String, String>> requests = Alternatives.each(
                given.size(), index -> rounds.run(call, index, given.get(index)).appliedTo(given.get(index)));
        Changes toJob = rounds.toWhole();
        Submission changed = new Submission(
                toJob.without(Changes.VARIABLE).appliedTo(attributes),
                requests,
                job.script(),
                job.command(),
                toJob.under(Changes.VARIABLE).appliedTo(job.environment()),
                job.submitArguments());
        return new Screened(new Call.SubmitJob(changed), rounds.screening(attributes));
    }

    /** As in PBS, it has the defaults that {@code qsub} gives and none of the queue's. */
    private SortedMap<String, String> shown(Submission job, Map<String, String> attributes) {
        SortedMap<String, String> shown = AttributeTable.JOB.defaults();
        shown.remove("project");
        shown.putAll(attributes);
        shown.computeIfPresent("queue", (name, destination) -> queueOf(destination));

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
        HookCall event = callFor(
                HookEvent.MODIFYJOB, canonical(ResourceLists.besides(call.changes())), Map.of("job_id", before.name()));
        return new AlterationHooks(chain, cluster, before).screen(call, event);
    }

    private Screened move(Call.MoveJob call) {
        Status before = callersJob(call.job());
        SortedMap<String, String> moved = ClusterView.attributesOf(before);
        moved.put(
                "queue",
                Destinations.resolve(call.destination(), cluster.config()).name());
        Map<String, Object> details =
                Map.of("job_id", before.name(), "src_queue", before.get("queue").orElseThrow());
        Changes changes =
                chain.run(callFor(HookEvent.MOVEJOB, moved, details), cluster).orThrow();
        String destination = changes.appliedTo(moved).getOrDefault("queue", "");
        return new Screened(new Call.MoveJob(call.job(), destination), Screening.UNCHANGED);
    }

    private HookCall callFor(HookEvent event, SortedMap<String, String> job, Map<String, Object> details) {
        return new HookCall(event, caller.user(), caller.host(), job, details);
    }

    private Status callersJob(String id) {
        Status job = cluster.job(id);
        Identity owner = new Identity(
                job.get("euser").orElseThrow(), job.get("Submit_Host").orElseThrow(), List.of());
        Access.require(cluster.config(), caller, owner);
        return job;
    }

    /** Names and values have many spellings, and a hook checks for one. */
    private SortedMap<String, String> canonical(Map<String, String> given) {
        SortedMap<String, String> canonical = new TreeMap<>();
        given.forEach((name, value) -> {
            AttributeDef attribute = AttributeTable.JOB.require(name);

            if (attribute.isReadOnly()) {
                throw PbsError.READ_ONLY.about(" " + attribute.name());

            } else if (attribute.holdsResources() || name.contains(".")) {
                throw PbsError.UNDEFINED_ATTRIBUTE.about(name).advising("resources go in the job's resource list");
            } else {
                canonical.put(attribute.name(), value.isEmpty() ? "" : attribute.canonical(value));
            }
        });
        return canonical;
    }

    private static String queueOf(String destination) {
        return destination.replaceFirst("@.*", "").strip();
    }
}
