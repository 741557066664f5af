package org.millrace.model.stream;

import java.util.List;

/**
 * The answer to a {@link StreamRequest}.
 *
 * @param run which start of the job has answered, or 0 if none has
 * @param next the position after {@code output}, or after the keys that were taken
 * @param statuses once tasks have ended, the exit status of each, or 256 plus the number of a signal
 */
public record StreamReply(State state, int run, long next, byte[] output, byte[] error, List<Integer> statuses) {
    public static final StreamReply NOT_YET = of(State.NOT_YET, 0, new byte[0]);

    public enum State {
        /** The job has not started on that host. Ask again. */
        NOT_YET,
        OPEN,
        /** Nothing follows what this reply holds. */
        ENDED
    }

    public static StreamReply of(State state, long next, byte[] output) {
        return new StreamReply(state, 0, next, output, new byte[0], List.of());
    }

    public StreamReply from(int answeringRun) {
        return new StreamReply(state, answeringRun, next, output, error, statuses);
    }
}
