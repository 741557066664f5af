package org.millrace.schemas.job;

/** Where a job is in its life, with the letter and number that PBS shows for it. */
public enum Phase {
    QUEUED('Q', 10),
    HELD('H', 20),
    DEPENDENT('H', 22),
    /** For its {@code Execution_Time}. */
    WAITING('W', 30),
    /** It holds its vnodes, and its script waits for them to be changed. */
    PROVISIONING('R', 71),
    RUNNING('R', 42),
    /** Until a signal lets it go on. */
    SUSPENDED('S', 43),
    /** Suspended until its scheduler finds room. */
    PREEMPTED('S', 45),
    /** Being stopped to run again. It is not shown as E, which clients take for done. */
    REQUEUING('R', 60),
    EXITING('E', 50),
    /** An array that has started a subjob. */
    BEGUN('B', 70),
    TERMINATED('F', 91),
    FINISHED('F', 92),
    FAILED('F', 93);

    private final char letter;
    private final int substate;

    Phase(char letter, int substate) {
        this.letter = letter;
        this.substate = substate;
    }

    /** A finished subjob is shown as X instead, for as long as its array is unfinished. */
    public char letter() {
        return letter;
    }

    public int substate() {
        return substate;
    }

    /** Nothing on the job's own side keeps it, or its next subjob, from starting. */
    public boolean isReady() {
        return this == QUEUED || this == BEGUN;
    }
}
