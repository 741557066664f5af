package org.millrace.commands.job.state;

import java.time.Instant;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.millrace.model.job.IndexSet;
import org.millrace.model.request.Request;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.JobSpec;
import org.millrace.schemas.job.Progress;
import org.millrace.schemas.job.Run;
import org.millrace.schemas.job.Subjobs;
import org.millrace.schemas.job.Terms;
import org.millrace.schemas.job.Times;
import org.millrace.schemas.job.Waits;

/** Applies the events that put a job in a queue or change how it waits there. */
final class QueueAppliers {
    /** Leaves room for the runs to come. */
    private static final int LARGEST_FIRST_RUN_COUNT = 1_000_000_000;

    private QueueAppliers() {}

    static void created(JobState state, JobEvent.Created event, Instant at) {
        Subjobs subjobs = event.job().array()
                ? Subjobs.of(IndexSet.parse(
                                event.terms().spec().attribute(Job.INDICES).orElseThrow())
                        .size())
                : null;
        long runCount =
                event.terms().spec().attribute("run_count").map(Long::parseLong).orElse(0L);
        Progress progress = Progress.unstarted((int) Math.min(runCount, LARGEST_FIRST_RUN_COUNT));
        Times times = new Times(at, at, at, null);
        Job job = new Job(
                event.job(), event.owner(), event.payload(), 1, event.terms(), times, Waits.NONE, progress, subjobs);
        JobWriter.store(state, null, timed(job, at), at);
    }

    static void altered(JobState state, JobEvent.Altered event, Instant at) {
        Job before = state.get(event.job());
        Job after = timed(before.with(event.terms()), at).inNextVersion();
        Run run = before.progress().run();
        if (run != null && run.request() != null) {
            int chosen = run.allocation().request();
            Request request = following(
                    run.request(),
                    before.spec().requests().get(chosen),
                    after.spec().requests().get(chosen));
            after = after.with(after.progress().with(run.holding(run.allocation(), request)));
        }
        if (!before.holds().isEmpty() && after.holds().isEmpty()) {
            after = after.with(after.progress().noting(""));
        }
        JobWriter.store(state, before, after, at);
    }

    /** A request that has given up nodes takes on what was changed in the one that it came from. */
    private static Request following(Request shrunk, Request was, Request is) {
        SortedMap<String, String> resources = new TreeMap<>(shrunk.resources());
        resources
                .keySet()
                .removeIf(name ->
                        was.resources().containsKey(name) && !is.resources().containsKey(name));
        is.resources().forEach((name, value) -> {
            if (!value.equals(was.resources().get(name))) {
                resources.put(name, value);
            }
        });
        return new Request(is.asked(), resources, shrunk.chunks(), shrunk.place());
    }

    static void moved(JobState state, JobEvent.Moved event, Instant at) {
        Job before = state.get(event.job());
        Job after = before.with(event.terms()).with(new Times(before.times().created(), at, at, null));
        JobWriter.store(state, before, timed(after, at).inNextVersion(), at);
    }

    static void repartitioned(JobState state, JobEvent.Repartitioned event, Instant at) {
        JobWriter.change(
                state,
                event.job(),
                at,
                job -> job.with(
                        new Terms(job.spec(), event.partition(), job.terms().weight())));
    }

    static void reordered(JobState state, JobEvent.Reordered event, Instant at) {
        JobWriter.change(state, event.job(), at, job -> {
            JobSpec spec = job.spec();
            return job.with(
                    job.terms().with(new JobSpec(spec.queue(), event.rank(), spec.attributes(), spec.requests())));
        });
    }

    static void held(JobState state, JobEvent.Held event, Instant at) {
        JobWriter.change(state, event.job(), at, job -> {
            Job held = holding(
                    job, type -> job.holds().contains(type) || event.types().contains(type));
            return event.reason().isEmpty() ? held : held.with(held.progress().noting(event.reason()));
        });
    }

    static void released(JobState state, JobEvent.Released event, Instant at) {
        JobWriter.change(state, event.job(), at, job -> {
            Job released = holding(
                    job, type -> job.holds().contains(type) && !event.types().contains(type));
            return event.types().contains("s")
                    ? released.with(released.progress().noting(""))
                    : released;
        });
    }

    private static Job holding(Job job, Predicate<String> isHeld) {
        String types = Stream.of("u", "o", "s").filter(isHeld).collect(Collectors.joining());
        JobSpec spec = job.spec();
        SortedMap<String, String> attributes = new TreeMap<>(spec.attributes());
        attributes.put(Job.HOLD_TYPES, types.isEmpty() ? "n" : types);
        return job.with(job.terms().with(new JobSpec(spec.queue(), spec.rank(), attributes, spec.requests())));
    }

    static void executionTimeReached(JobState state, JobEvent.ExecutionTimeReached event, Instant at) {
        JobWriter.change(state, event.job(), at, job -> job.with(job.waits().withTime(false)));
    }

    static void routingScheduled(JobState state, JobEvent.RoutingScheduled event, Instant at) {
        state.routingTime.earliest().ifPresent(old -> state.routingTime.remove(old, 0));
        if (event.at() != null) {
            state.routingTime.add(event.at(), 0);
        }
    }

    private static Job timed(Job job, Instant at) {
        return job.with(
                job.waits().withTime(job.executionTime().filter(at::isBefore).isPresent()));
    }
}
