package org.millrace.model.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** The moments at which hooks run. */
public enum HookEvent {
    QUEUEJOB,
    MODIFYJOB,
    MOVEJOB,
    RUNJOB,
    PERIODIC,
    RESVSUB,
    PROVISION,
    EXECJOB_BEGIN,
    EXECJOB_PROLOGUE,
    EXECJOB_LAUNCH,
    EXECJOB_EPILOGUE,
    EXECJOB_END,
    EXECHOST_STARTUP,
    EXECHOST_PERIODIC;

    /** Whether agents run its hooks, and not servers. */
    public boolean isOnNodes() {
        return name().startsWith("EXEC");
    }

    /** As a hook's {@code event} attribute has it. */
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The hooks to run, by {@code order} and then by age. One that has no script yet is left out. */
    public List<ConfigObject> hooksIn(Config config) {
        return hooksAmong(config.all(ObjectKind.HOOK));
    }

    public List<ConfigObject> hooksAmong(Collection<ConfigObject> hooks) {
        return hooks.stream()
                .filter(this::runs)
                .sorted(Comparator.comparingLong(hook -> hook.number("order").orElseThrow()))
                .toList();
    }

    public boolean isHookedIn(Config config) {
        return config.all(ObjectKind.HOOK).stream().anyMatch(this::runs);
    }

    private boolean runs(ConfigObject hook) {
        return hook.flag("enabled")
                && hook.attributes().containsKey("script")
                && hook.list("event").contains(word());
    }
}
