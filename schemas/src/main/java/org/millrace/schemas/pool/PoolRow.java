package org.millrace.schemas.pool;

import org.millrace.schemas.envelope.Row;

/** What admission stores about its pools. */
public sealed interface PoolRow extends Row {
    record Grant(String partition, Claim claim) implements PoolRow {}

    /**
     * Where admission stands with one partition's scheduler.
     *
     * @param declarationsOwed how many additions of a pool it has yet to confirm; nothing is granted meanwhile
     * @param denied it has been denied a grant, and is to be told when to ask again
     */
    record Standing(String partition, int declarationsOwed, boolean denied) implements PoolRow {}
}
