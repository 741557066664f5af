package org.millrace.commands.job.state;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.millrace.model.job.IndexSet;
import org.millrace.model.job.JobId;
import org.millrace.model.request.Request;
import org.millrace.schemas.job.Clearance;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.Run;
import org.millrace.schemas.suspension.Suspensions;

/** Applies the events in the life of a run. */
final class RunAppliers {
    private RunAppliers() {}

    static void arrayBegan(JobState state, JobEvent.ArrayBegan event, Instant at) {
        JobWriter.touch(
                state, event.job(), at, array -> array.with(array.progress().begun(at)));
    }

    static void started(JobState state, JobEvent.Started event, Instant at) {
        JobId id = event.job();
        Job before = state.get(id);
        Run run = new Run(
                event.runVersion(),
                event.allocation().needsProvisioning() ? Run.Stage.PROVISIONING : Run.Stage.RUNNING,
                event.allocation(),
                ownRequest(before, event),
                List.of(),
                0,
                event.clearance(),
                Suspensions.NONE,
                null);
        if ((id.isSubjob() ? state.get(id.parent()) : before).waits().rejections() > 0) {
            HookAppliers.forgetRejections(state, id.parent(), at);
        }
        JobWriter.change(state, id, at, job -> job.with(job.progress().started(run, at)));
        if (id.index() != null && !before.hasStarted()) {
            expand(state, id.parent(), id.index(), event.forced(), at);
        }
        if (id.isSubjob() && event.forced()) {
            JobWriter.change(state, id.parent(), at, array -> array);
        }
    }

    private static @Nullable Request ownRequest(Job job, JobEvent.Started event) {
        Request request = job.spec().requests().get(event.allocation().request());
        Clearance clearance = event.clearance();
        if (clearance != null && !clearance.resources().isEmpty()) {
            return clearance.appliedTo(request);
        }
        return job.id().isSubjob() ? request : null;
    }

    /** Subjobs start in order unless they are forced, so mostly only the array's cursor moves. */
    private static void expand(JobState state, JobId arrayId, int index, boolean outOfTurn, Instant at) {
        Job array = state.get(arrayId);
        if (outOfTurn) {
            state.subjobs.take(array, new IndexSet(List.of(new IndexSet.Range(index, index, 1))));
        } else {
            JobWriter.recount(state, arrayId, at, counts -> counts.withNext(state.subjobs.ordinalOf(array, index) + 1));
        }
    }

    static void noticePosted(JobState state, JobEvent.NoticePosted event, Instant at) {
        JobWriter.changeRun(state, event.job(), at, run -> run.with(event.notice()));
    }

    static void noticesDelivered(JobState state, JobEvent.NoticesDelivered event, Instant at) {
        JobWriter.changeRun(state, event.job(), at, run -> run.confirmed(event.through()));
    }

    static void nodesReleased(JobState state, JobEvent.NodesReleased event, Instant at) {
        JobWriter.changeRun(state, event.job(), at, run -> run.holding(event.kept(), event.request()));
    }

    static void rerunRequested(JobState state, JobEvent.RerunRequested event, Instant at) {
        JobWriter.changeRun(state, event.job(), at, run -> run.in(Run.Stage.REQUEUING));
    }

    static void requeued(JobState state, JobEvent.Requeued event, Instant at) {
        JobWriter.change(
                state, event.job(), at, job -> job.with(job.progress().requeued(event.failedStarts(), event.note())));
    }
}
