package org.millrace.tools.bench;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.HdrHistogram.Histogram;
import org.millrace.model.job.JobId;
import org.millrace.schemas.admission.AdmissionEvent;
import org.millrace.schemas.envelope.Event;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.scheduler.SchedulerEvent;

/**
 * Follows the jobs of one workload through three witnesses that know nothing of each other: the answers to the
 * submitter, the event log, and the nodes.
 */
final class Scoreboard {
    private final Workload workload;
    private final Instant start;
    private final Milestone submitted = new Milestone("submitted");
    private final Milestone stored = new Milestone("stored");
    private final Milestone placed = new Milestone("placed");
    private final Milestone run = new Milestone("run");
    private final Milestone finished = new Milestone("finished");
    private final Histogram answers = Latency.newHistogram();
    private final StageTimes stages;
    private long openArrays;

    Scoreboard(Workload workload, Instant start) {
        this.workload = workload;
        this.start = start;
        stages = new StageTimes(workload.stages());
    }

    /** @param subjobs of an array, whose indices start at 1 */
    synchronized void answered(JobId job, int subjobs, Instant sent, Instant now) {
        answers.recordValue(Math.max(0, sent.until(now, ChronoUnit.MICROS)));
        stages.note(job, Stage.SENT, sent);
        if (job.array()) {
            openArrays++;
            for (int index = 1; index <= subjobs; index++) {
                submitted.reached(job.subjob(index), now);
            }
        } else {
            submitted.reached(job, now);
        }
    }

    synchronized void ran(JobId job, Instant at) {
        run.reached(job, at);
    }

    /** @param now when readers could first see the event */
    synchronized void logged(EventRecord record, Instant now) {
        Event event = record.event();
        if (event instanceof AdmissionEvent.JobAdmitted admitted) {
            stages.note(admitted.job(), Stage.ADMITTED, record.at());
        } else if (event instanceof JobEvent.Created created && isOfTheLoad(created)) {
            stages.note(created.job(), Stage.STORED, record.at());
            stored.reached(created.job(), now);
        } else if (event instanceof SchedulerEvent.Allocated allocated) {
            stages.note(allocated.holding().job(), Stage.ALLOCATED, record.at());
        } else if (event instanceof JobEvent.Started started) {
            stages.note(started.job(), Stage.STARTED, record.at());
            placed.reached(started.job(), now);
        } else if (event instanceof JobEvent.Finished end) {
            finish(end, record.at(), now);
        }
    }

    private static boolean isOfTheLoad(JobEvent.Created created) {
        return created.terms().spec().attribute("Job_Name").equals(Optional.of(Submitter.JOB_NAME));
    }

    private void finish(JobEvent.Finished event, Instant at, Instant now) {
        JobId job = event.job();
        if (job.isArrayParent()) {
            openArrays--;
            return;
        }
        stages.note(job, Stage.ENDED, event.end().at());
        stages.note(job, Stage.FINISHED, at);
        stages.note(job, Stage.SHOWN, now);
        finished.reached(job, now);
    }

    /** Every job that was answered for has gone as far as it will. */
    synchronized boolean isSettled() {
        return openArrays == 0 && (workload.runsItsJobs() ? finished : stored).count() >= submitted.count();
    }

    synchronized String progress() {
        return timed().stream()
                .map(milestone -> milestone.count() + " " + milestone.name())
                .collect(Collectors.joining(", "));
    }

    synchronized Result result(Map<String, Double> cpuSeconds) {
        Map<String, Result.Count> counts = new LinkedHashMap<>();
        timed().forEach(each -> counts.put(each.name(), new Result.Count(each.count(), each.perSecondSince(start))));
        Map<String, Latency> latencies = new LinkedHashMap<>();
        latencies.put("sent to answered", Latency.of(answers));
        latencies.putAll(stages.latencies());
        Map<String, Double> cpuPerJob = new LinkedHashMap<>();
        cpuSeconds.forEach((part, seconds) -> cpuPerJob.put(part, seconds * 1e6 / Math.max(1, submitted.count())));
        return new Result(workload.toString(), counts, latencies, cpuPerJob, faults());
    }

    private List<Milestone> timed() {
        return workload.runsItsJobs() ? List.of(submitted, placed, finished) : List.of(submitted, stored);
    }

    private List<String> faults() {
        List<String> faults = new ArrayList<>(submitted.faultsAgainst(submitted));
        for (Milestone milestone : workload.runsItsJobs() ? List.of(placed, run, finished) : List.of(stored)) {
            faults.addAll(milestone.faultsAgainst(submitted));
        }
        return faults;
    }
}
