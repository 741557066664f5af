package org.millrace.scheduler.policy;

import java.util.Optional;
import org.millrace.scheduler.ledger.RunningTotals;
import org.millrace.schemas.scheduler.WaitReason;

/**
 * A rule that a request must pass before vnodes are sought for it. Its verdict holds for a whole class, so whatever it
 * reads of a request must be in the policy's {@link Grouping}.
 */
interface Gate {

    /** Empty if the request may go on. */
    Optional<WaitReason> check(Applicant applicant, RunningTotals running);
}
