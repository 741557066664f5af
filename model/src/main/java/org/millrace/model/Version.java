package org.millrace.model;

/** What this release calls itself. */
public final class Version {
    public static final String MILLRACE = "0.1.0";
    /** The PBS release whose behaviour Millrace follows. Tools choose their syntax by it. */
    public static final String PBS = "23.06.06";

    private Version() {}
}
