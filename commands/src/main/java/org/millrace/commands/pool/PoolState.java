package org.millrace.commands.pool;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.millrace.owner.table.Key;
import org.millrace.owner.table.Store;
import org.millrace.owner.table.Table;
import org.millrace.schemas.pool.Claim;
import org.millrace.schemas.pool.Pool;
import org.millrace.schemas.pool.PoolRow;

/** What has been granted from the pools, and to which partitions. */
public final class PoolState {
    private final Table<PoolRow.Grant> grants;
    private final Table<PoolRow.Standing> standings;
    private final Map<Pool, Long> used = new HashMap<>();

    public PoolState(Store store) {
        grants = new Table<>(store, "pool-grant", PoolRow.Grant.class);
        standings = new Table<>(store, "pool-standing", PoolRow.Standing.class);
        grants.all().forEach(grant -> count(grant.claim(), 1));
    }

    /** How much of a pool is out, over all partitions. */
    public long used(Pool pool) {
        return used.getOrDefault(pool, 0L);
    }

    boolean isGranted(String partition, long allocation) {
        return grants.get(key(partition, allocation)).isPresent();
    }

    /** What a claim asks beyond the grant that its allocation has, as a run that resumes does. */
    Map<String, Long> increaseOf(String partition, Claim claim) {
        Map<String, Long> more = new TreeMap<>(claim.amounts());
        grants.get(key(partition, claim.allocation()))
                .ifPresent(grant -> grant.claim()
                        .amounts()
                        .forEach((resource, amount) -> more.merge(resource, -amount, Long::sum)));
        return more;
    }

    PoolRow.Standing standing(String partition) {
        return standings.get(Key.of(partition)).orElse(new PoolRow.Standing(partition, 0, false));
    }

    List<PoolRow.Standing> standings() {
        return standings.all();
    }

    boolean awaitsDeclarations() {
        return standings().stream().anyMatch(standing -> standing.declarationsOwed() > 0);
    }

    void put(String partition, Claim claim) {
        remove(partition, claim.allocation());
        grants.put(key(partition, claim.allocation()), new PoolRow.Grant(partition, claim));
        count(claim, 1);
    }

    void remove(String partition, long allocation) {
        Key key = key(partition, allocation);
        grants.get(key).ifPresent(grant -> {
            count(grant.claim(), -1);
            grants.remove(key);
        });
    }

    void put(PoolRow.Standing standing) {
        standings.put(Key.of(standing.partition()), standing);
    }

    private void count(Claim claim, int sign) {
        claim.amounts().forEach((resource, amount) -> {
            used.merge(new Pool(claim.queue(), resource), sign * amount, Long::sum);
            used.merge(Pool.ofServer(resource), sign * amount, Long::sum);
        });
    }

    private static Key key(String partition, long allocation) {
        return Key.of(partition).and(allocation);
    }
}
