package org.millrace.server.agents;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.Usage;
import org.millrace.schemas.run.UsageSample;

/** The latest usage of live runs, by host. Samples are never stored: only a run's final figures are. */
public final class UsageSamples {
    /** Bounds a bulletin. With more samples than this, the other servers see each run's usage less often. */
    private static final int MOST_PUBLISHED_AT_ONCE = 4000;

    private final Map<RunId, Map<String, Usage>> latest = new ConcurrentHashMap<>();
    private final Set<Source> unpublished = new LinkedHashSet<>();

    private record Source(RunId run, String host) {}

    /** Summed over its hosts. */
    public Optional<Usage> of(RunId run) {
        return latest.getOrDefault(run, Map.of()).values().stream().reduce(Usage::plus);
    }

    synchronized void put(RunId run, String host, Usage usage) {
        keep(run, host, usage);
        unpublished.add(new Source(run, host));
    }

    /** From an agent that calls another server. */
    void heardElsewhere(UsageSample sample) {
        keep(sample.run(), Objects.requireNonNullElse(sample.host(), ""), sample.usage());
    }

    private void keep(RunId run, String host, Usage usage) {
        latest.computeIfAbsent(run, first -> new ConcurrentHashMap<>(2)).put(host, usage);
    }

    /** For the other servers, those that have waited longest. */
    synchronized List<UsageSample> takeUnpublished() {
        List<Source> sources =
                unpublished.stream().limit(MOST_PUBLISHED_AT_ONCE).toList();
        sources.forEach(unpublished::remove);
        return sources.stream().flatMap(source -> sampleOf(source).stream()).toList();
    }

    private Optional<UsageSample> sampleOf(Source source) {
        return Optional.ofNullable(latest.getOrDefault(source.run(), Map.of()).get(source.host()))
                .map(usage -> new UsageSample(source.run(), usage, source.host()));
    }

    synchronized void forget(RunId run) {
        Map<String, Usage> byHost = latest.remove(run);
        if (byHost != null) {
            byHost.keySet().forEach(host -> unpublished.remove(new Source(run, host)));
        }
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
