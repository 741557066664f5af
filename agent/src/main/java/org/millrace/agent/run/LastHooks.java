package org.millrace.agent.run;

import java.io.IOException;
import java.util.EnumSet;
import java.util.Set;
import org.millrace.agent.spool.RunFiles;
import org.millrace.agent.spool.RunRecord;
import org.millrace.model.config.HookEvent;
import org.millrace.schemas.run.RunEnd;

/** Runs a run's epilogue hooks and its end hooks, each once, even across a restart of the agent. */
final class LastHooks {
    private final Host host;
    private final RunFiles files;
    private final Set<HookEvent> done = EnumSet.noneOf(HookEvent.class);

    LastHooks(Host host, RunFiles files) {
        this.host = host;
        this.files = files;
    }

    boolean areDue(HookEvent event) throws IOException {
        return host.hooks().has(event)
                && !done.contains(event)
                && !files.readRecord().hasHooked(event.word());
    }

    void run(HookEvent event, RunEnd end, boolean sister, Workers.Task thenOnLoop) {
        done.add(event);
        Workers.Task hooks = () -> {
            host.hooks().afterEnd(event, end, sister);
            if (files.hasRecord()) {
                files.appendToRecord(RunRecord.HOOKED, event.word());
            }
        };
        host.workers().atLeisure(hooks, thenOnLoop);
    }
}
