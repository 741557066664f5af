package org.millrace.server.gateway;

import java.util.UUID;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Futures;
import org.millrace.ifl.call.Submission;
import org.millrace.model.access.Identity;
import org.millrace.model.status.Explanation;
import org.millrace.projections.ReadModel;
import org.millrace.projections.why.Explainer;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.envelope.Screening;
import org.millrace.server.hook.Hooks;
import org.millrace.server.hook.Screened;
import org.millrace.server.payload.Payloads;

/** Takes a submission through all that would judge it, its hooks included, and stores nothing. */
record DryRuns(Hooks hooks, DiskReserve disk, HeapReserve heap) {
    Explanation of(Submission job, Identity caller, ReadModel model) {
        Origin unscreened = Commander.origin(caller, "dry-run-" + UUID.randomUUID());
        Call call = new Call.SubmitJob(job);
        Screened screened = hooks.seemToApplyTo(call)
                ? Futures.join(hooks.screen(unscreened, call))
                : new Screened(call, Screening.UNCHANGED);
        Submission changed = ((Call.SubmitJob) screened.call()).job();
        // The deadline starts anew, since hooks may take longer than it.
        Origin origin = Commander.origin(caller, unscreened.requestId()).screened(screened.screening());
        disk.checkRoomForJobs();
        heap.checkRoomForJobs();
        var unused = Submissions.checkedPayload(origin, changed);
        AdmissionCommand.Submit submit =
                CallTranslation.commandFor(changed, Payloads.newName(caller.user(), origin.requestId()));
        return model.examine(caller, evidence -> new Explainer(evidence).dryRun(origin, submit));
    }
}
