package org.millrace.model.config;

import java.util.List;
import java.util.Locale;

/** What a hook's {@code fail_action} may ask for, with the events that each applies to. */
public enum FailAction {
    OFFLINE_VNODES(HookEvent.EXECJOB_BEGIN, HookEvent.EXECJOB_PROLOGUE, HookEvent.EXECHOST_STARTUP),
    CLEAR_VNODES_UPON_RECOVERY(HookEvent.EXECHOST_STARTUP),
    /** Always in effect: schedulers have no cycles, and see each change as it comes. */
    SCHEDULER_RESTART_CYCLE(HookEvent.EXECJOB_BEGIN, HookEvent.EXECJOB_PROLOGUE);

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<HookEvent> events;

    FailAction(HookEvent... events) {
        this.events = List.of(events);
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    public List<HookEvent> events() {
        return events;
    }

    public boolean isTakenBy(ConfigObject hook, HookEvent event) {
        return events.contains(event) && hook.list("fail_action").contains(word());
    }
}
