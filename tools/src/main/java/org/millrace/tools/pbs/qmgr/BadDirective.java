package org.millrace.tools.pbs.qmgr;

import static java.util.Objects.requireNonNull;

/** A directive that cannot be read or cannot be carried out, through no refusal of the server's. */
final class BadDirective extends RuntimeException {
    static final int GENERAL_STATUS = 1;
    static final int KIND_STATUS = 2;
    static final int SYNTAX_STATUS = 4;

    private static final long serialVersionUID = 1;

    private final int exitStatus;
    private final String advice;

    BadDirective(int exitStatus, String message, String advice) {
        super(message, null, false, false);
        this.exitStatus = exitStatus;
        this.advice = advice;
    }

    BadDirective(String message, String advice) {
        this(GENERAL_STATUS, message, advice);
    }

    static BadDirective syntax(String advice) {
        return new BadDirective(SYNTAX_STATUS, "Syntax error", advice);
    }

    int exitStatus() {
        return exitStatus;
    }

    String advice() {
        return advice;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
