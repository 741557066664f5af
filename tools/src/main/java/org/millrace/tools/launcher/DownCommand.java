package org.millrace.tools.launcher;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.millrace.tools.LaunchException;
import org.millrace.tools.launcher.daemon.ControlSocket;
import org.millrace.tools.launcher.daemon.LocalCluster;
import org.millrace.tools.launcher.home.HomeFolder;
import org.millrace.tools.launcher.home.HomeLock;
import org.millrace.tools.launcher.home.StopSignals;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "down",
        description = {
            "Stop the cluster's daemons.",
            "Running jobs go on, and the next `millrace up` finds them. Waiting jobs are always kept."
        },
        footer = {"%nExample:", "  millrace down --kill-jobs"})
final class DownCommand implements Callable<Integer> {
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(30);
    /** The daemon itself gives up on jobs that outlast their kill delay. */
    private static final Duration TIME_TO_KILL_JOBS = Duration.ofHours(1);

    @Option(names = "--kill-jobs", description = "End the running jobs first, as qdel does.")
    boolean killJobs;

    @Override
    public Integer call() throws IOException {
        LocalCluster cluster = LocalCluster.find();
        HomeFolder home = cluster.home();
        if (home.hasOnlyAnAgent()) {
            return stopAgent(home);
        }
        Optional<String> answer = killJobs
                ? ControlSocket.ask(home, ControlSocket.Request.DOWN, "kill-jobs", TIME_TO_KILL_JOBS)
                : ControlSocket.ask(home, ControlSocket.Request.DOWN, "", TIME_TO_STOP);
        if (answer.isPresent()) {
            StopSignals.stopAll(home);
            System.out.print(answer.get());
            return 0;
        }
        boolean anyRuns = !HomeLock.holders(home).isEmpty();
        if (killJobs && (anyRuns || home.isExpectedUp())) {
            throw new LaunchException("jobs cannot be ended while no daemon answers in " + home.root()
                    + ". Run `millrace down`, `millrace up`, and then this again.");
        }
        StopSignals.stopAll(home);
        System.out.println(
                anyRuns
                        ? "No server answered, so the daemons were stopped by a signal. Running jobs go on."
                        : "No cluster is running in " + home.root() + ".");
        return 0;
    }

    private int stopAgent(HomeFolder home) throws IOException {
        if (killJobs) {
            throw new LaunchException("this host has only an agent, which cannot end jobs. Use qdel.");
        }
        StopSignals.stopAll(home);
        System.out.println("This host's agent is stopped. Running jobs go on.");
        return 0;
    }
}
