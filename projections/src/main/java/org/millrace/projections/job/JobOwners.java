package org.millrace.projections.job;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.millrace.model.access.Identity;

/** Who owned each job, even one that has left history, so that old events are shown to the right people. */
public final class JobOwners {
    /** Numbers are dense, so a job costs one reference in a block. */
    private static final int BLOCK = 1024;

    private final Map<Long, @Nullable Identity[]> blocks = new HashMap<>();
    private final Map<Identity, Identity> distinct = new HashMap<>();

    public void add(long job, Identity owner) {
        @Nullable Identity[] block = blocks.computeIfAbsent(job / BLOCK, absent -> new Identity[BLOCK]);
        block[(int) (job % BLOCK)] = distinct.computeIfAbsent(owner, Function.identity());
    }

    public Optional<Identity> of(long job) {
        return Optional.ofNullable(blocks.get(job / BLOCK)).map(block -> block[(int) (job % BLOCK)]);
    }
}
