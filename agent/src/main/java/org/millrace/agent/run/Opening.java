package org.millrace.agent.run;

import java.io.IOException;
import java.util.Optional;
import org.millrace.agent.hook.HostHooks;
import org.millrace.agent.launch.Program;
import org.millrace.agent.launch.StartRefused;
import org.millrace.agent.spool.RunFiles;
import org.millrace.agent.spool.Words;
import org.millrace.model.error.PbsException;
import org.millrace.schemas.run.Launch;
import org.millrace.schemas.run.ListedRun;

/** Fetches a new run's job, passes it by the hooks and writes its files. All of that may wait, so it is done off the loop. */
final class Opening {
    private final Host host;
    private final RunFiles files;
    private final Sequel sequel;
    private volatile boolean hasBegun;

    /** What follows. One of these is called, on the loop. */
    interface Sequel {
        /** The run has left the list, or no server can be reached. */
        void postpone();

        /** The run's other hosts are to pass their hooks first. */
        void gather() throws IOException;

        /** @param orders those in the plan, less the processors */
        void start(Words orders) throws IOException;

        void refuse(String reason) throws IOException;
    }

    Opening(Host host, RunFiles files, Sequel sequel) {
        this.host = host;
        this.files = files;
        this.sequel = sequel;
    }

    void begin(ListedRun entry) {
        HostHooks hooks = host.hooks();
        Workers.Task work = () -> host.workers().onLoop(prepare(entry, hooks));
        if (hooks.hasAnyForJobs()) {
            host.workers().atLeisure(work, () -> {});
        } else {
            host.workers().inBackground(work);
        }
    }

    /** Whether it has got as far as the begin hooks, so that end hooks may have something to undo. */
    boolean hasBegun() {
        return hasBegun;
    }

    private Workers.Task prepare(ListedRun entry, HostHooks hooks) {
        Optional<Launch> launch;
        try {
            launch = host.server().launch(entry.id());
        } catch (RuntimeException e) {
            return () -> sequel.refuse("cannot fetch the job from the server: " + e.getMessage());
        }
        if (launch.isEmpty()) {
            return sequel::postpone;
        }
        boolean sistersGoFirst = hooks.hasAnyForJobs() && !entry.isSister() && !entry.isReady();
        if (sistersGoFirst && launch.get().allocation().hosts().size() > 1) {
            return sequel::gather;
        }
        hasBegun = true;
        return writeFiles(launch.get(), entry, hooks);
    }

    private Workers.Task writeFiles(Launch launch, ListedRun entry, HostHooks hooks) {
        try {
            Words orders = Orders.of(entry, false);
            Program.Screen screen = program -> hooks.beforeLaunch(entry.id(), entry.isSister(), program);
            host.preparation().prepare(hooks.beforeStart(launch, entry.isSister()), entry, orders, files, screen);
            return () -> sequel.start(orders);
        } catch (StartRefused | PbsException | IllegalArgumentException e) {
            return () -> sequel.refuse(String.valueOf(e.getMessage()));
        } catch (IOException | RuntimeException e) {
            return () -> sequel.refuse("cannot prepare the job on " + host.name() + ": " + e);
        }
    }
}
