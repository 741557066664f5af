package org.millrace.schemas.suspension;

/** Why a run is suspended, which decides what resumes it. */
public enum Cause {
    /** {@code qsig -s suspend}. */
    SIGNAL,
    /** {@code qsig -s admin-suspend}, which also closes its vnodes. */
    MAINTENANCE,
    PREEMPTION
}
