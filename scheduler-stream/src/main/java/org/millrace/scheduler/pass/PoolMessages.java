package org.millrace.scheduler.pass;

import java.util.List;
import java.util.function.Consumer;
import org.millrace.owner.Step;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.pool.Claim;
import org.millrace.schemas.pool.PoolCommand;

/** What a scheduler tells admission about pools, in messages of bounded size. */
public final class PoolMessages {
    private static final int CLAIMS_AT_ONCE = 128;

    private PoolMessages() {}

    public static void ask(List<Claim> claims, Step step) {
        inBatches(claims, batch -> step.send(Address.ADMISSION, new PoolCommand.AskGrants(partition(step), batch)));
    }

    public static void declare(List<Claim> claims, Step step) {
        inBatches(claims, batch -> step.send(Address.ADMISSION, new PoolCommand.Declare(partition(step), batch)));
    }

    public static void confirmDeclared(Step step) {
        step.send(Address.ADMISSION, new PoolCommand.ConfirmDeclared(partition(step)));
    }

    public static void giveBack(List<Long> allocations, Step step) {
        if (!allocations.isEmpty()) {
            step.send(Address.ADMISSION, new PoolCommand.Return(partition(step), allocations));
        }
    }

    public static void inBatches(List<Claim> claims, Consumer<List<Claim>> action) {
        for (int from = 0; from < claims.size(); from += CLAIMS_AT_ONCE) {
            action.accept(List.copyOf(claims.subList(from, Math.min(claims.size(), from + CLAIMS_AT_ONCE))));
        }
    }

    private static String partition(Step step) {
        return step.shard().partition();
    }
}
