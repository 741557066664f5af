package org.millrace.commands.admission.job;

/** How a job comes to a queue, which decides the rules that it meets there. */
enum Arrival {
    /** Submitted, or moved by anyone but a manager. */
    DIRECT,
    ROUTED,
    /** As in PBS, a manager may put a job where it could not go by itself. Queued limits still hold. */
    MOVED_BY_MANAGER
}
