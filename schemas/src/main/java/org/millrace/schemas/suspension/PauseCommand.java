package org.millrace.schemas.suspension;

import java.util.List;
import org.millrace.schemas.envelope.Command;

/** From job shards to a ledger, about runs that stop and go on. */
public sealed interface PauseCommand extends Command {
    /** The run's processes have stopped, and it holds only what it retained. */
    record NoteSuspended(long allocation, int suspension, Cause cause, List<String> retained) implements PauseCommand {}

    /** For {@code qsig -s resume}: the run is to go on when there is room. */
    record AllowResume(long allocation) implements PauseCommand {}

    /** For {@code qsig -s admin-resume}: the run is to go on now, or be refused. */
    record ResumeNow(long allocation) implements PauseCommand {}

    /** What preemption reads of the run has been altered. */
    record Redescribe(long allocation, Traits traits) implements PauseCommand {}

    /** The run could not be preempted, or did not stop in time. It keeps everything. */
    record NoteNotPreempted(long allocation) implements PauseCommand {}
}
