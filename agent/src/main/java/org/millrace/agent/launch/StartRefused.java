package org.millrace.agent.launch;

/** A run cannot start on this host. The message is for the job's comment. */
public final class StartRefused extends Exception {
    private static final long serialVersionUID = 1L;

    public StartRefused(String reason) {
        super(reason);
    }
}
