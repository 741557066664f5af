package org.millrace.tools.pbs.control;

import org.millrace.model.error.PbsError;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.Invocation;
import org.millrace.tools.pbs.status.layout.Printable;

/** Reports what went wrong with a command's operands, and keeps the exit status of the last failure. */
public final class Failures {
    private static final int MALFORMED_STATUS = 1;

    private final String command;
    private final Caller caller;
    private int status;

    public Failures(String command, Caller caller) {
        this.command = command;
        this.caller = caller;
    }

    public void add(String message, String advice, int exitStatus) {
        Invocation.report(command, caller, message, advice);
        status = exitStatus;
    }

    public void add(PbsError error, String message) {
        add(message, "", Invocation.exitStatus(error));
    }

    public void addMalformed(String message) {
        add(message, "", MALFORMED_STATUS);
    }

    public static String malformedJobId(String typed) {
        return "illegally formed job identifier: " + Printable.line(typed);
    }

    public int exitStatus() {
        return status;
    }
}
