package org.millrace.projections.accounting;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.millrace.model.alternative.Alternatives;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;
import org.millrace.model.resource.ValueType;
import org.millrace.projections.job.ReleasedResources;
import org.millrace.projections.job.ResourcesUsed;
import org.millrace.projections.job.Selections;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobSpec;
import org.millrace.schemas.job.Run;
import org.millrace.schemas.run.Usage;
import org.millrace.schemas.scheduler.Allocation;

/** The fields of a job's records, in PBS's order. */
final class JobFields {
    private JobFields() {}

    static Fields queued(Job job) {
        Fields fields = identity(job);
        job.spec().attribute(Job.DEPEND).ifPresent(depend -> fields.add("depend", depend));
        Selections.count(job).ifPresent(count -> fields.add(Alternatives.COUNT, count));
        return withRequest(fields, job);
    }

    static Fields started(Job job, ResourceCatalog catalog) {
        SortedMap<String, String> assigned = new TreeMap<>();
        job.run().map(Run::allocation).ifPresent(allocation -> {
            for (Allocation.Share share : allocation.shares()) {
                for (Allocation.Amount amount : share.amounts()) {
                    assigned.computeIfAbsent(amount.resource(), name -> total(allocation, name, catalog));
                }
            }
        });
        return running(job).addAll("resource_assigned", assigned);
    }

    static Fields provisioning(Job job, String event) {
        return new Fields()
                .add("user", job.owner().user())
                .add("group", job.spec().group(job.owner()))
                .add("jobname", job.spec().attribute("Job_Name").orElse("STDIN"))
                .add("queue", job.spec().queue())
                .add(
                        "provision_vnode",
                        String.join(
                                "+",
                                job.run().orElseThrow().allocation().targets().keySet()))
                .add("provision_event", event);
    }

    static Fields altered(Job job, List<String> names) {
        Fields fields = new Fields();
        for (String name : names) {
            String value = name.startsWith("Resource_List.")
                    ? job.request().resources().get(AttributeTable.partOf(name))
                    : job.spec().attributes().get(name);
            fields.add(name, value == null ? "UNSET" : value);
        }
        return fields;
    }

    static Fields ended(Job job, Instant at, @Nullable Integer exitStatus, Usage usage) {
        Fields fields = running(job).add("session", usage.sessionId()).add("end", at);
        if (exitStatus != null) {
            fields.add("Exit_status", exitStatus);
        }
        if (job.run().isPresent()) {
            fields.addAll("resources_used", ResourcesUsed.of(job, usage));
        }
        return fields.add("run_count", job.progress().runCount());
    }

    static Fields suspended(Job job, Usage usage) {
        Fields fields = new Fields().addAll("resources_used", ResourcesUsed.of(job, usage));
        ReleasedResources.byVnode(job, UnaryOperator.identity())
                .ifPresent(released -> fields.add("resources_released", released));
        return fields;
    }

    /** A part of a run during which it held the same nodes. */
    static Fields stretch(Job job, long session, Map<String, String> used) {
        return running(job)
                .add("session", session)
                .add("run_count", job.progress().runCount())
                .addAll("resources_used", used);
    }

    private static Fields running(Job job) {
        Fields fields = identity(job).add("start", job.progress().startedAt());
        job.shownPartition().ifPresent(partition -> fields.add("partition", partition));
        Selections.selected(job).ifPresent(number -> fields.add(Alternatives.SELECTED, number));
        return withRequest(fields, job);
    }

    private static Fields identity(Job job) {
        JobSpec spec = job.spec();
        Fields fields = new Fields().add("user", job.owner().user()).add("group", spec.group(job.owner()));
        spec.attribute("Account_Name").ifPresent(account -> fields.addQuoted("account", account));
        return fields.add("project", spec.project())
                .add("jobname", spec.attribute("Job_Name").orElse("STDIN"))
                .add("queue", spec.queue())
                .add("ctime", job.times().created())
                .add("qtime", job.times().queued())
                .add("etime", job.times().eligible());
    }

    private static Fields withRequest(Fields fields, Job job) {
        if (job.id().isArrayParent()) {
            job.spec().attribute(Job.INDICES).ifPresent(indices -> fields.add("array_indices", indices));
        }
        job.run()
                .map(Run::allocation)
                .ifPresent(allocation ->
                        fields.add("exec_host", allocation.execHost()).add("exec_vnode", allocation.execVnode()));
        return fields.addAll("Resource_List", job.request().resources());
    }

    private static String total(Allocation allocation, String resource, ResourceCatalog catalog) {
        ValueType type = catalog.find(resource)
                .map(ResourceDef::type)
                .filter(ValueType::isNumeric)
                .orElse(ValueType.LONG);
        return type.format(allocation.total(resource, allocation.slots()));
    }
}
