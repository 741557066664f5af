package org.millrace.tools.bench;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.millrace.projections.Listener;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.tools.launcher.home.Polling;

/** Runs workloads on a cluster, one at a time, and sees each through to its last job. */
final class Trial implements Listener {
    private static final int SECONDS_BETWEEN_REPORTS = 10;

    private final Submitter submitter;
    private final Nodes nodes;
    private final Duration patience;
    private final Consumer<String> progress;
    private volatile @Nullable Scoreboard current;

    /** @param patience after this long with no progress, the jobs that are left count as lost */
    Trial(Submitter submitter, Nodes nodes, Duration patience, Consumer<String> progress) {
        this.submitter = submitter;
        this.nodes = nodes;
        this.patience = patience;
        this.progress = progress;
    }

    Result run(Workload workload, Load load) throws IOException, InterruptedException {
        CpuMeter cpu = new CpuMeter();
        Scoreboard board = new Scoreboard(workload, Instant.now());
        current = board;
        nodes.reportTo(job -> board.ran(job, Instant.now()));
        ScheduledExecutorService reporter = Executors.newSingleThreadScheduledExecutor();
        var unused = reporter.scheduleAtFixedRate(
                () -> progress.accept(workload + ": " + board.progress()),
                SECONDS_BETWEEN_REPORTS,
                SECONDS_BETWEEN_REPORTS,
                TimeUnit.SECONDS);
        try {
            submitter.submit(workload, load, board);
            awaitSettled(board);
        } finally {
            reporter.shutdownNow();
            current = null;
        }
        nodes.reportRuns();
        return board.result(cpu.seconds());
    }

    private void awaitSettled(Scoreboard board) throws IOException {
        String before = "";
        while (!board.progress().equals(before)) {
            before = board.progress();
            if (Polling.until(patience, board::isSettled)) {
                return;
            }
        }
    }

    @Override
    public void applied(EventRecord record) {
        Scoreboard board = current;
        if (board != null) {
            board.logged(record, Instant.now());
        }
    }
}
