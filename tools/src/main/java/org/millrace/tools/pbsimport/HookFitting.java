package org.millrace.tools.pbsimport;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.millrace.model.config.HookEvent;
import org.millrace.model.resource.ValueType;

/** Leaves out OpenPBS's own hooks, and the events that Millrace lacks. */
final class HookFitting {
    private static final String EVENT = "event";

    /** The one of those events at which a hook can refuse a user. */
    private static final String GUARDING_EVENT = "modifyresv";

    /** How OpenPBS prints an empty list. */
    private static final String NO_EVENT = "\"\"";

    private final Findings findings;

    HookFitting(Findings findings) {
        this.findings = findings;
    }

    static boolean isDisabled(PrintedObject hook) {
        return hook.last("enabled").filter(Entry::isFalse).isPresent();
    }

    Optional<PrintedObject> fit(PrintedObject hook) {
        if (hook.name().equals("pbs_cgroups")) {
            return skip(hook, "Millrace's agents confine jobs themselves");
        }
        // OpenPBS keeps this prefix for the hooks that it comes with.
        if (hook.name().startsWith("PBS")) {
            return skip(hook, "it is part of OpenPBS");
        }
        List<String> kept = new ArrayList<>();
        List<String> lacking = new ArrayList<>();
        for (Entry entry : hook.entries()) {
            if (entry.sets(EVENT) && !entry.value().equals(NO_EVENT)) {
                ValueType.items(entry.value()).forEach(event -> (has(hook, entry, event) ? kept : lacking).add(event));
            }
        }
        if (kept.isEmpty() && !lacking.isEmpty()) {
            return skip(hook, "Millrace has none of its events");
        }
        List<Entry> entries = new ArrayList<>();
        if (!kept.isEmpty()) {
            entries.add(Entry.set(hook.last(EVENT).orElseThrow().place(), EVENT, String.join(",", kept)));
        }
        boolean isPeriodic = kept.stream().anyMatch(event -> event.endsWith("periodic"));
        hook.entries().stream()
                .filter(entry -> !entry.sets(EVENT) && (isPeriodic || !entry.sets("freq")))
                .forEach(entries::add);
        return Optional.of(hook.with(entries));
    }

    private boolean has(PrintedObject hook, Entry entry, String event) {
        if (Arrays.stream(HookEvent.values()).anyMatch(known -> known.word().equals(event))) {
            return true;
        }
        if (event.equals(GUARDING_EVENT) && !isDisabled(hook)) {
            findings.fault(
                    entry.place(),
                    hook.title() + " may refuse requests at event " + event
                            + ", which Millrace lacks; remove the event to go without it");
        } else {
            findings.warn(
                    hook.title() + " " + event,
                    entry.place(),
                    hook.title() + " will not run at " + event + ": Millrace has no such event");
        }
        return false;
    }

    private Optional<PrintedObject> skip(PrintedObject hook, String reason) {
        findings.warn(hook.title(), hook.place(), "skipped " + hook.title() + ": " + reason);
        return Optional.empty();
    }
}
