package org.millrace.tools.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.millrace.model.job.JobId;

/** The cluster's own local nodes. Each job is a process that adds its id to a file. */
final class RealNodes implements Nodes {
    private final Path runs;
    private final Duration runTime;
    private Consumer<JobId> witness = job -> {};

    RealNodes(Path runs, Duration runTime) {
        this.runs = runs;
        this.runTime = runTime;
    }

    @Override
    public String script() {
        String file = "'" + runs.toString().replace("'", "'\\''") + "'";
        return "#!/bin/sh\necho \"$PBS_JOBID\" >>" + file + "\n"
                + (runTime.isZero() ? "" : "sleep " + runTime.toSeconds() + "\n");
    }

    @Override
    public void reportTo(Consumer<JobId> witness) {
        this.witness = witness;
    }

    @Override
    public void reportRuns() throws IOException {
        if (Files.exists(runs)) {
            try (Stream<String> ids = Files.lines(runs)) {
                ids.map(Submitter::parseId).forEach(witness);
            }
            Files.delete(runs);
        }
    }
}
