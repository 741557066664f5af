package org.millrace.schemas.pool;

import java.util.List;
import org.millrace.schemas.envelope.Command;

/** From schedulers to admission, about consumables that the server or a queue has a limited amount of. */
public sealed interface PoolCommand extends Command {
    /** Each claim is granted whole or denied, in order. */
    record AskGrants(String partition, List<Claim> claims) implements PoolCommand {}

    /** These are in use already, so they count whether or not there is room. Each replaces an earlier claim. */
    record Declare(String partition, List<Claim> claims) implements PoolCommand {}

    /** The partition has seen a change that added a pool, and has declared all that its jobs take from it. */
    record ConfirmDeclared(String partition) implements PoolCommand {}

    record Return(String partition, List<Long> allocations) implements PoolCommand {}
}
