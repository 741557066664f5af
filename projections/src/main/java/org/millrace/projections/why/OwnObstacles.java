package org.millrace.projections.why;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.millrace.model.job.Dependencies;
import org.millrace.model.job.JobId;
import org.millrace.model.status.Explanation.Cause;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.Link;
import org.millrace.schemas.job.Subjobs;

/** What keeps a job that has no run from being offered to its scheduler. */
record OwnObstacles(Job job, Collection<Link> links, Phrases say, Findings findings) {
    private static final Map<Character, String> HOLDS = Map.of('u', "a user", 'o', "an operator", 's', "a system");

    void note() {
        noteHolds();
        noteDependencies();
        if (job.waits().forTime()) {
            job.executionTime()
                    .ifPresent(time -> findings.obstacle(
                            Cause.EXECUTION_TIME, "it asked not to start before " + say.future(time)));
        }
        job.waits()
                .backoffEnd()
                .ifPresent(until -> findings.obstacle(
                        Cause.HOOK, "a runjob hook rejected its start, which is tried again at " + say.future(until)));
        if (job.terms().partition() == null) {
            findings.obstacle(
                    Cause.ROUTING,
                    "no destination of routing queue " + job.spec().queue() + " has taken it yet");
        }
        noteThrottle();
        if (!job.progress().note().isEmpty()) {
            findings.line("The server noted: " + job.progress().note());
        }
    }

    private void noteHolds() {
        for (char type : job.holds().toCharArray()) {
            findings.obstacle(
                    Cause.HOLD,
                    "it has " + HOLDS.getOrDefault(type, "a") + " hold, which qrls -h " + type + " releases");
        }
    }

    private void noteDependencies() {
        List<String> awaited = links.stream()
                .filter(link -> link.type().isAfter())
                .map(link -> "job " + say.id(link.other()) + stateOf(link.other()) + " to " + goal(link.type()))
                .toList();
        if (!awaited.isEmpty()) {
            findings.obstacle(Cause.DEPENDENCY, "it needs " + Phrases.some(awaited));
        }
        if (job.waits().expected() > 0) {
            findings.obstacle(
                    Cause.DEPENDENCY,
                    "depend=on still expects " + Phrases.count(job.waits().expected(), "job")
                            + " to name it in a before dependency");
        }
        if (job.waits().standingBy()) {
            findings.obstacle(Cause.DEPENDENCY, "another job of its runone group has the turn");
        }
    }

    private String stateOf(JobId other) {
        return say.visible(other)
                .map(found -> " (" + found.phase().name().toLowerCase(Locale.ROOT) + ")")
                .orElse("");
    }

    private static String goal(Dependencies.Type type) {
        return switch (type) {
            case AFTER -> "start";
            case AFTEROK -> "succeed";
            case AFTERNOTOK -> "fail";
            default -> "end";
        };
    }

    private void noteThrottle() {
        Subjobs subjobs = job.subjobs();
        long most = job.spec().attribute(Job.THROTTLE).map(Long::parseLong).orElse(Long.MAX_VALUE);
        if (subjobs != null && subjobs.active() >= most) {
            findings.obstacle(
                    Cause.LIMIT,
                    "the array may run only " + Phrases.count(most, "subjob") + " at once (max_run_subjobs)");
        }
    }
}
