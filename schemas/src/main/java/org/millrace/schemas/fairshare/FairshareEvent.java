package org.millrace.schemas.fairshare;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.millrace.schemas.envelope.Event;

/** How a partition's fairshare usage has changed. */
public sealed interface FairshareEvent extends Event {
    record UsageCharged(List<Charge> charges) implements FairshareEvent {}

    record Charge(String entity, double amount) {}

    record UsageSet(String entity, double usage) implements FairshareEvent {}

    /** All usage is multiplied by the factor. */
    record UsageDecayed(double factor) implements FairshareEvent {}

    record UsageForgotten(List<String> entities) implements FairshareEvent {}

    /** @param meter null while no usage is kept */
    record UsageMetered(@Nullable UsageMeter meter) implements FairshareEvent {}
}
