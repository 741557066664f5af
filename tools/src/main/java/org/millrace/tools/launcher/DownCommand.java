package org.millrace.tools.launcher;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import org.millrace.tools.launcher.daemon.ControlSocket;
import org.millrace.tools.launcher.daemon.HomeFolder;
import org.millrace.tools.launcher.daemon.HomeLock;
import org.millrace.tools.launcher.daemon.LaunchException;
import org.millrace.tools.launcher.daemon.LocalCluster;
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
        Optional<String> answer = killJobs
                ? ControlSocket.ask(home, ControlSocket.Request.DOWN, "kill-jobs", TIME_TO_KILL_JOBS)
                : ControlSocket.ask(home, ControlSocket.Request.DOWN, "", TIME_TO_STOP);
        if (answer.isPresent()) {
            HomeLock.awaitFree(home, HomeLock.HANDOVER);
            System.out.print(answer.get());
            return 0;
        }
        OptionalLong daemon = HomeLock.holder(home);
        if (killJobs && (daemon.isPresent() || home.isExpectedUp())) {
            throw new LaunchException("jobs cannot be ended while no daemon answers in " + home.root()
                    + ". Run `millrace down`, `millrace up`, and then this again.");
        }
        if (daemon.isPresent()) {
            signal(home, daemon.getAsLong());
            System.out.println("The daemon did not answer, and was stopped by a signal. Running jobs go on.");
        } else {
            System.out.println("No cluster is running in " + home.root() + ".");
        }
        if (home.isExpectedUp()) {
            home.expectDown();
        }
        return 0;
    }

    private static void signal(HomeFolder home, long pid) throws IOException {
        Optional<ProcessHandle> daemon = ProcessHandle.of(pid);
        daemon.ifPresent(ProcessHandle::destroy);
        if (!HomeLock.awaitFree(home, TIME_TO_STOP)) {
            daemon.ifPresent(ProcessHandle::destroyForcibly);
        }
        if (!HomeLock.awaitFree(home, TIME_TO_STOP)) {
            throw new LaunchException("cannot stop the daemon, process " + pid);
        }
    }
}
