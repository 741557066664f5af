package org.millrace.server.rest.stream;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.millrace.model.access.Identity;
import org.millrace.server.events.EventFilter;

/**
 * What one stream is to carry.
 *
 * @param caller fails once their token has expired or is revoked
 * @param from {@code start}, {@code now} or the id of an event; null to begin at the filter's time
 * @param follows go on after the events that there are now
 */
public record Subscription(
        Supplier<Identity> caller, @Nullable String from, EventFilter filter, boolean withInternals, boolean follows) {}
