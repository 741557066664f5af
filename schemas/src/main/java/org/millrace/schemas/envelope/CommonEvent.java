package org.millrace.schemas.envelope;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.millrace.model.config.ConfigObject;

/** Events that every owner writes. */
public sealed interface CommonEvent extends Event {
    record Configured(List<ConfigObject> changed, List<ConfigObject> removed) implements CommonEvent {}

    /**
     * The last event of a request.
     *
     * @param kept this shard took the request first, so it keeps the answer for retries
     * @param digest that of the {@link Origin} which the answer was first given to
     */
    record Answered(
            String user,
            String requestId,
            Answer answer,
            boolean kept,
            @Nullable String digest) implements CommonEvent {
        public Answered(String user, String requestId, Answer answer, boolean kept) {
            this(user, requestId, answer, kept, null);
        }
    }

    /**
     * The request was taken here and will be answered later, perhaps by another owner.
     *
     * @param promised that answer, if it is certain already
     */
    record Taken(String user, String requestId, @Nullable Answer promised) implements CommonEvent {}

    /** The oldest {@code count} requests can no longer be retried. */
    record RequestsForgotten(int count) implements CommonEvent {}
}
