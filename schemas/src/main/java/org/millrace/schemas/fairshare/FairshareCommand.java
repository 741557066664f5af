package org.millrace.schemas.fairshare;

import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.UserCommand;

/** What {@code pbsfs} asks of the scheduler of a partition. */
public sealed interface FairshareCommand extends UserCommand {
    String partition();

    @Override
    default Address address() {
        return Address.scheduler(partition());
    }

    record SetUsage(String partition, String entity, double usage) implements FairshareCommand {}

    record DecayUsage(String partition) implements FairshareCommand {}

    /** Forgets the entities that are not in the tree. */
    record TrimUsage(String partition) implements FairshareCommand {}
}
