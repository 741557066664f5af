package org.millrace.server.agents;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.Usage;
import org.millrace.schemas.run.UsageSample;

/** The latest usage of live runs. Samples are never stored: only a run's final figures are. */
public final class UsageSamples {
    /** Bounds a bulletin. With more runs than this, the other servers see each one's usage less often. */
    private static final int MOST_PUBLISHED_AT_ONCE = 4000;

    private final Map<RunId, Usage> latest = new ConcurrentHashMap<>();
    private final Set<RunId> unpublished = new LinkedHashSet<>();

    public Optional<Usage> of(RunId run) {
        return Optional.ofNullable(latest.get(run));
    }

    synchronized void put(RunId run, Usage usage) {
        latest.put(run, usage);
        unpublished.add(run);
    }

    /** From an agent that calls another server. */
    void heardElsewhere(UsageSample sample) {
        latest.put(sample.run(), sample.usage());
    }

    /** For the other servers, those that have waited longest. */
    synchronized List<UsageSample> takeUnpublished() {
        List<RunId> runs = unpublished.stream().limit(MOST_PUBLISHED_AT_ONCE).toList();
        runs.forEach(unpublished::remove);
        return runs.stream()
                .flatMap(run -> of(run).map(usage -> new UsageSample(run, usage)).stream())
                .toList();
    }

    synchronized void forget(RunId run) {
        latest.remove(run);
        unpublished.remove(run);
    }

    /** @param live asked for only once the candidates are known, so that a run which starts meanwhile is kept */
    void keepOnly(Supplier<Set<RunId>> live) {
        Set<RunId> gone = new HashSet<>(latest.keySet());
        if (!gone.isEmpty()) {
            gone.removeAll(live.get());
            gone.forEach(this::forget);
        }
    }
}
