package org.millrace.agent.stream;

/** A user's request that the agent will not carry out. The message is for that user. */
public final class Refusal extends Exception {
    private static final long serialVersionUID = 1L;

    Refusal(String reason) {
        super(reason, null, false, false);
    }
}
