package org.millrace.schemas.pool;

import java.util.List;
import org.millrace.schemas.envelope.Command;

/** From schedulers to admission, about consumables that the server or a queue has a limited amount of. */
public sealed interface PoolCommand extends Command {
    record Return(String partition, List<Long> allocations) implements PoolCommand {}
}
