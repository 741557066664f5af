package org.millrace.tools.pbs.submit;

import org.millrace.ifl.Ifl;
import org.millrace.ifl.call.Submission;
import org.millrace.model.error.PbsException;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.status.Why;

/** {@code qsub --dry-run}. */
final class DryRun {
    private DryRun() {}

    /** A job that would be refused fails as it would without the option. */
    static int report(Submission submission, Choices choices, RequestList requests, Caller caller, Ifl pbs) {
        try {
            Why.print(pbs.dryRun(submission), caller.out());
        } catch (PbsException refused) {
            throw refused.error().isOutage() ? refused : Blame.explain(refused, choices, requests);
        }
        caller.out().println("Nothing was submitted.");
        return 0;
    }
}
