package org.millrace.projections.why;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.millrace.model.error.PbsError;
import org.millrace.model.job.IndexSet;
import org.millrace.model.job.JobRef;
import org.millrace.model.status.Explanation;
import org.millrace.model.status.Explanation.Cause;
import org.millrace.projections.job.JobEntry;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobEnd;
import org.millrace.schemas.job.Link;
import org.millrace.schemas.job.Phase;

/** Says what keeps a job from running, or would keep one that has not been submitted. */
public final class Explainer {
    /** What made room for a job comes a little before its start, and on a busy server longer. */
    private static final List<Duration> MARGINS =
            List.of(Duration.ofSeconds(1), Duration.ofSeconds(4), Duration.ofSeconds(20));

    private final Evidence evidence;
    private final Phrases say;
    private final Findings findings;

    /** It answers one question. */
    public Explainer(Evidence evidence) {
        this.evidence = evidence;
        Instant now = evidence.moment().truncatedTo(ChronoUnit.MILLIS);
        say = new Phrases(evidence.viewer(), evidence.jobs(), now, ZoneId.systemDefault());
        findings = new Findings(now);
    }

    public Explanation why(String jobId) {
        Job job = find(jobId);
        String subject = (job.id().isArrayParent() ? "Array " : "Job ") + say.id(job.id());
        if (job.subjobs() != null && job.end().isEmpty()) {
            findings.line("Of its " + Phrases.count(job.subjobs().total(), "subjob") + ", "
                    + job.subjobs().queued() + " wait, " + job.subjobs().active() + " run and "
                    + job.subjobs().expired() + " have ended.");
        }
        if (isWaiting(job)) {
            JobEntry whole = evidence.jobs().entry(job.id().number()).orElseThrow();
            examine(whole.job(), whole.links());
        } else if (job.end().isEmpty()) {
            job.run().ifPresent(run -> new RunObstacles(job, run, evidence, say, findings).note());
        }
        String summary = findings.foremost()
                .map(obstacle -> subject
                        + (obstacle.cause() == Cause.NEVER
                                ? " can never run as things stand, because "
                                : " waits because ")
                        + obstacle.clause())
                .orElseGet(() -> subject + unhindered(job));
        return findings.summedUp(say.id(job.id()), summary + ".");
    }

    /** For a job that waits no longer: moments near the end of its wait, the latest first. A short wait has none. */
    public List<Instant> lateInItsWait(String jobId) {
        Job job = find(jobId);
        return Optional.ofNullable(job.progress().startedAt())
                .or(() -> job.end().map(JobEnd::at))
                .filter(end -> !isWaiting(job))
                .stream()
                .flatMap(end -> MARGINS.stream().map(end::minus))
                .filter(job.times().created().plus(MARGINS.get(0))::isBefore)
                .toList();
    }

    /** Fails as the submission would. */
    public Explanation dryRun(Origin origin, AdmissionCommand.Submit submit) {
        Rehearsal rehearsal = new Rehearsal(evidence, say.now());
        Job job = rehearsal.submit(origin, submit);
        examine(job, rehearsal.linksOf(job));
        String subject = (job.id().array() ? "The array" : "The job") + " would enter queue "
                + job.spec().queue();
        String summary = findings.foremost()
                .map(obstacle -> (obstacle.cause() == Cause.NEVER
                                ? " but never run as things stand, because "
                                : " and wait, because ")
                        + obstacle.clause())
                .orElse(" and start at once");
        return findings.summedUp("", subject + summary + ".");
    }

    private void examine(Job job, Collection<Link> links) {
        new OwnObstacles(job, links, say, findings).note();
        String partition = job.terms().partition();
        if (partition != null) {
            new SchedulerView(job, partition, evidence, say, findings).note();
        }
    }

    private static boolean isWaiting(Job job) {
        return job.end().isEmpty()
                && job.run().isEmpty()
                && job.progress().deletion() == null
                && (job.subjobs() == null || job.subjobs().queued() > 0);
    }

    private String unhindered(Job job) {
        Instant started = job.progress().startedAt();
        if (isWaiting(job)) {
            return " is about to start";
        }
        String state =
                job.end().isPresent() ? " has ended" : job.phase() == Phase.EXITING ? " is ending" : " is running";
        return started == null
                ? state + " without having started"
                : state + "; it started at " + say.time(started) + ", "
                        + Phrases.length(Duration.between(job.times().created(), started)) + " after it was submitted";
    }

    private Job find(String jobId) {
        JobRef named = JobRef.parse(jobId, evidence.config()::isThisServer);
        JobEntry entry =
                evidence.jobs().entry(named.number()).orElseThrow(() -> PbsError.UNKNOWN_JOB.about(jobId.strip()));
        if (!say.viewer().seesJobsOf().test(entry.job().owner())) {
            throw PbsError.UNAUTHORIZED.about(jobId.strip());
        }
        if (named.subjobs() == null) {
            return entry.job();
        }
        IndexSet indices = IndexSet.parse(named.subjobs());
        if (indices.size() != 1) {
            throw PbsError.INVALID_REQUEST.about(named.toString()).advising("name one subjob, or the whole array");
        }
        return entry.find(entry.job().id().subjob(indices.ranges().get(0).first()))
                .orElseThrow(() -> PbsError.UNKNOWN_JOB.about(jobId.strip()));
    }
}
