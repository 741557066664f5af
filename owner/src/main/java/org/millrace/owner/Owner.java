package org.millrace.owner;

import java.time.Instant;
import java.util.Optional;
import org.millrace.model.config.Config;
import org.millrace.owner.table.Store;
import org.millrace.schemas.envelope.OwnerKind;

/**
 * The rules of one kind of owner. They are pure: they see their state, a command and the time that came with it.
 *
 * @param <S> its view of a shard's store. It may keep indexes on the heap, as long as {@link #open} rebuilds them and
 *     only appliers change what they hold
 */
public interface Owner<S> {
    OwnerKind kind();

    /** Called when a shard starts, and again if a step fails after it has emitted an event. */
    S open(Store store);

    Rules<S> rules();

    /** The next time at which there is something to do without being asked. */
    default Optional<Instant> nextDeadline(S state, Config config) {
        return Optional.empty();
    }

    /** Does a bounded part of what is due. It is called again for as long as the next deadline has passed. */
    default void onDeadline(S state, Step step) {}

    /** The configuration has just changed from {@code before} to {@code step.config()}. */
    default void onConfigured(S state, Config before, Step step) {}
}
