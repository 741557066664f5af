package org.millrace.server.agents;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Tells which hosts have been silent for too long. Silence counts only while it could have been broken. */
final class Silences {
    static final Duration LIMIT = Duration.ofSeconds(20);

    /** A longer gap between reviews means that this server was not listening. */
    private static final Duration LONGEST_GAP = Duration.ofSeconds(5);

    private final Map<String, Instant> lastHeard = new HashMap<>();
    private final Map<String, Instant> lastHeardElsewhere = new HashMap<>();
    private final Set<String> unpublished = new HashSet<>();
    private final List<String> joining = new ArrayList<>();
    private Instant listeningSince = Instant.EPOCH;
    private Instant lastReview = Instant.EPOCH;

    /** The host's agent waits for the server from now until {@link #joinOver}. */
    synchronized void joinBegun(String host) {
        joining.add(host);
    }

    synchronized void joinOver(String host, Instant now) {
        // Local agents start one after another, so those that follow have had no chance yet.
        if (!lastHeard.containsKey(host)) {
            listeningSince = now;
        }
        joining.remove(host);
        heard(host, now);
    }

    synchronized void heard(String host, Instant now) {
        lastHeard.put(host, now);
        unpublished.add(host);
    }

    /** Another server has heard it. */
    synchronized void heardElsewhere(String host, Instant now) {
        lastHeardElsewhere.put(host, now);
    }

    /** For the other servers: the hosts heard since the last call, and those that are waiting for this one. */
    synchronized List<String> takeHeard() {
        unpublished.addAll(joining);
        List<String> hosts = List.copyOf(unpublished);
        unpublished.clear();
        return hosts;
    }

    /** Agents may have been calling a server whose word did not get here. */
    synchronized void restart(Instant now) {
        listeningSince = now;
    }

    synchronized void reviewBegun(Instant now) {
        if (lastReview.plus(LONGEST_GAP).isBefore(now) || !lastHeard.keySet().containsAll(joining)) {
            listeningSince = now;
        }
        lastReview = now;
    }

    /** By any server, since this one started. */
    synchronized boolean hasBeenHeard(String host) {
        return lastHeard.containsKey(host) || lastHeardElsewhere.containsKey(host);
    }

    /** Calling this server. */
    synchronized boolean isCalling(String host) {
        return lastHeard.getOrDefault(host, Instant.EPOCH).plus(LIMIT).isAfter(lastReview);
    }

    synchronized boolean isSilent(String host) {
        return !isCalling(host)
                && !joining.contains(host)
                && lastHeardElsewhere
                        .getOrDefault(host, Instant.EPOCH)
                        .plus(LIMIT)
                        .isBefore(lastReview)
                && listeningSince.plus(LIMIT).isBefore(lastReview);
    }
}
