package org.millrace.commands.job.depend;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.millrace.commands.job.step.JobStep;
import org.millrace.model.job.Dependencies;
import org.millrace.model.job.JobId;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobCommand.Side;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.JobSpec;
import org.millrace.schemas.job.Link;

/** Turns a job's own {@code depend} attribute into links, on its side and on the other jobs'. */
public final class Declarations {
    private static final List<Dependencies.Type> WAITS = Arrays.stream(Dependencies.Type.values())
            .filter(Dependencies.Type::isAfter)
            .toList();

    private Declarations() {}

    public static Dependencies of(JobSpec spec) {
        return spec.attribute(Job.DEPEND)
                .filter(text -> !text.isEmpty())
                .map(Dependencies::parse)
                .orElse(Dependencies.NONE);
    }

    /** For a new job. It stands by until its {@code runone} group, if it has one, knows of it. */
    public static void declare(JobStep jobs, Job job) {
        if (!job.spec().attributes().containsKey(Job.DEPEND)) {
            return;
        }
        add(jobs, job, links(job.spec()));
        List<JobId> rivals = rivals(job.spec());
        if (!rivals.isEmpty()) {
            jobs.emit(new JobEvent.StandbyChanged(job.id(), true));
            RunOneMembers.passOn(
                    jobs,
                    null,
                    Stream.concat(rivals.stream(), Stream.of(job.id())).toList());
        }
    }

    /** For an altered job: all that it waited for, and all that it had declared, gives way to the new value. */
    public static void replace(JobStep jobs, JobSpec before, Job job) {
        List<Link> wanted = links(job.spec());
        Set<String> kept = wanted.stream().map(Declarations::identity).collect(Collectors.toSet());
        Stream<Link> declaredBefore = links(before).stream()
                .filter(link ->
                        Conditions.isBefore(link.type()) && jobs.state().links().has(job.id(), link));
        cancel(
                jobs,
                job,
                Stream.concat(waits(jobs, job), declaredBefore)
                        .filter(link -> !kept.contains(identity(link)))
                        .toList());
        add(
                jobs,
                job,
                wanted.stream()
                        .filter(link -> link.type() != Dependencies.Type.RUNONE)
                        .toList());
    }

    /** The job no longer waits for any other. */
    public static void waive(JobStep jobs, Job job) {
        cancel(jobs, job, waits(jobs, job).toList());
        if (job.waits().expected() > 0) {
            jobs.emit(new JobEvent.DependenciesAdded(job.id(), List.of(), 0));
        }
    }

    /** Leaving {@code runone} out of a new value is no change: a group cannot be left. */
    public static boolean differInRunOne(JobSpec before, JobSpec after) {
        return !rivals(after).isEmpty() && !rivals(after).equals(rivals(before));
    }

    private static void add(JobStep jobs, Job job, List<Link> links) {
        List<Link> missing = links.stream()
                .filter(link -> !jobs.state().links().has(job.id(), link))
                .toList();
        jobs.emit(
                new JobEvent.DependenciesAdded(job.id(), missing, of(job.spec()).on()));
        List<Side> mirrored = missing.stream()
                .filter(link -> link.type() != Dependencies.Type.RUNONE)
                .map(link -> Links.mirror(job.id(), link))
                .toList();
        Links.send(jobs, mirrored, JobCommand.AddLinks::new);
        if (job.hasStarted()) {
            Links.notifyDependents(jobs, new JobCommand.NotifyDependents(job.id(), null));
        }
    }

    private static void cancel(JobStep jobs, Job job, List<Link> links) {
        Links.inBatches(links, batch -> jobs.emit(new JobEvent.DependenciesRemoved(job.id(), batch)));
        Links.send(
                jobs, links.stream().map(link -> Links.mirror(job.id(), link)).toList(), JobCommand.RemoveLinks::new);
    }

    private static Stream<Link> waits(JobStep jobs, Job job) {
        return WAITS.stream().flatMap(type -> jobs.state().links().of(job.id(), type, Integer.MAX_VALUE).stream());
    }

    private static List<JobId> rivals(JobSpec spec) {
        return links(spec).stream()
                .filter(link -> link.type() == Dependencies.Type.RUNONE)
                .map(Link::other)
                .toList();
    }

    private static List<Link> links(JobSpec spec) {
        Map<String, Link> distinct = new LinkedHashMap<>();
        for (Dependencies.Entry entry : of(spec).entries()) {
            Link link = new Link(entry.type(), new JobId(entry.job().number(), entry.array(), null));
            distinct.putIfAbsent(identity(link), link);
        }
        return List.copyOf(distinct.values());
    }

    /** An array may be named with or without brackets. */
    private static String identity(Link link) {
        return link.type().word() + link.other().number();
    }
}
