package org.millrace.agent.run;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.millrace.agent.hook.HostHooks;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.HookEvent;

/** Runs the startup hooks once, and then each periodic hook {@code freq} seconds after it last ended. Only the loop calls it. */
final class HostHookClock {
    private enum Startup {
        AWAITED,
        RUNNING,
        OVER
    }

    private final Workers workers;
    private final Set<String> running = new HashSet<>();
    private final Map<String, Long> endedAtNanos = new HashMap<>();
    private Startup startup = Startup.AWAITED;

    HostHookClock(Workers workers) {
        this.workers = workers;
    }

    /** No job starts or ends before this. */
    boolean hasStartedUp() {
        return startup == Startup.OVER;
    }

    /** @param then told on the loop whether the hooks took a vnode offline, unless there are none or they have run */
    void startUp(HostHooks hooks, Consumer<Boolean> then) {
        if (startup != Startup.AWAITED) {
            return;
        }
        if (!hooks.has(HookEvent.EXECHOST_STARTUP)) {
            startup = Startup.OVER;
            return;
        }
        startup = Startup.RUNNING;
        AtomicBoolean offlined = new AtomicBoolean();
        workers.atLeisure(() -> offlined.set(hooks.runAtStartup()), () -> {
            startup = Startup.OVER;
            then.accept(offlined.get());
        });
    }

    void runThoseDue(HostHooks hooks) {
        for (ConfigObject hook : hooks.of(HookEvent.EXECHOST_PERIODIC)) {
            Long ended = endedAtNanos.get(hook.name());
            boolean due = ended == null
                    || System.nanoTime() - ended
                            >= TimeUnit.SECONDS.toNanos(hook.number("freq").orElseThrow());
            if (due && hasStartedUp() && running.add(hook.name())) {
                workers.atLeisure(() -> hooks.runPeriodic(hook), () -> {
                    running.remove(hook.name());
                    endedAtNanos.put(hook.name(), System.nanoTime());
                });
            }
        }
    }
}
