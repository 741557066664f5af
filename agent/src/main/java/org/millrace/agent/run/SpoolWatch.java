package org.millrace.agent.run;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.agent.hook.HookServer;
import org.millrace.agent.spool.Spool;
import org.millrace.schemas.run.HookDesk;
import org.millrace.schemas.run.Lookup;

/**
 * Keeps a host's vnodes offline while its spool cannot be written. Such a host is always free, so it would draw one job
 * after another, and fail each until it was held. Only the loop calls it.
 */
final class SpoolWatch {
    private static final String COMMENT = "offlined since its agent cannot write to its spool";

    private final Spool spool;
    private final HookServer server;
    private final Workers workers;
    private boolean isLooking;

    /** At first, since an earlier agent may have taken the vnodes offline. */
    private volatile boolean isDue = true;

    SpoolWatch(Spool spool, HookServer server, Workers workers) {
        this.spool = spool;
        this.server = server;
        this.workers = workers;
    }

    /** A run could not start, for whatever reason. */
    void suspect() {
        isDue = true;
        lookIfDue();
    }

    void lookIfDue() {
        if (isDue && !isLooking) {
            isDue = false;
            isLooking = true;
            workers.atLeisure(this::look, () -> isLooking = false);
        }
    }

    private void look() {
        Optional<String> fault = faultOfSpool();
        if (fault.isPresent()) {
            isDue = true;
        }
        var unused = server.patiently(desk -> mark(desk, fault));
    }

    private Optional<String> faultOfSpool() {
        try {
            spool.tryWriting();
            return Optional.empty();
        } catch (IOException failure) {
            return Optional.of(COMMENT + ": " + failure.getMessage());
        }
    }

    /** A vnode that was offline for another reason stays so, and keeps its comment. */
    private static boolean mark(HookDesk desk, Optional<String> fault) {
        SortedMap<String, SortedMap<String, String>> changes = new TreeMap<>();
        desk.lookUp(new Lookup("node", "", "", true)).forEach((name, attributes) -> {
            if (fault.isPresent() && !attributes.getOrDefault("state", "").contains("offline")) {
                changes.put(name, new TreeMap<>(Map.of("state", "offline", "comment", fault.get())));
            } else if (fault.isEmpty() && attributes.getOrDefault("comment", "").startsWith(COMMENT)) {
                changes.put(name, new TreeMap<>(Map.of("state", "free", "comment", "")));
            }
        });
        if (!changes.isEmpty()) {
            desk.changeVnodes("for the spool", changes);
        }
        return !changes.isEmpty();
    }
}
