package org.millrace.server.agents;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.Usage;

/** The latest usage of live runs. Samples end here: only a run's final figures are stored. */
public final class UsageSamples {
    private final Map<RunId, Usage> latest = new ConcurrentHashMap<>();

    public Optional<Usage> of(RunId run) {
        return Optional.ofNullable(latest.get(run));
    }

    void put(RunId run, Usage usage) {
        latest.put(run, usage);
    }

    void forget(RunId run) {
        latest.remove(run);
    }
}
