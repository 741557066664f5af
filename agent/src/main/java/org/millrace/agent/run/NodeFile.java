package org.millrace.agent.run;

import java.io.IOException;
import java.util.Optional;
import org.millrace.agent.spool.RunFiles;
import org.millrace.schemas.run.Launch;
import org.millrace.schemas.run.ListedRun;

/** Keeps a run's {@code $PBS_NODEFILE} true as the run releases vnodes. Only the loop calls it. */
final class NodeFile {
    private final Host host;
    private final RunFiles files;
    private volatile int slotsWritten;
    private boolean renewing;

    NodeFile(Host host, RunFiles files) {
        this.host = host;
        this.files = files;
    }

    void isWrittenFor(ListedRun entry) {
        slotsWritten = entry.slots();
    }

    /** What an outage prevents is done at a later call. */
    void renewIfStale(ListedRun entry) {
        if (entry.slots() != slotsWritten && !renewing && host.mayAct().getAsBoolean()) {
            renewing = true;
            host.workers().inBackground(() -> {
                Workers.attempt(() -> renew(entry));
                host.workers().onLoop(() -> renewing = false);
            });
        }
    }

    private void renew(ListedRun entry) throws IOException {
        Optional<Launch> launch = host.server().launch(entry.id());
        if (launch.isPresent()) {
            isWrittenFor(entry);
            host.preparation().renewNodeFile(launch.get(), files);
        }
    }
}
