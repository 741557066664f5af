package org.millrace.tools.launcher;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.millrace.ifl.ClusterHome;
import org.millrace.tools.launcher.daemon.ControlSocket;
import org.millrace.tools.launcher.daemon.HomeFolder;
import org.millrace.tools.launcher.daemon.HomeLock;
import org.millrace.tools.launcher.daemon.LaunchException;

/** The cluster that this user's PBS commands would reach. */
record LocalCluster(HomeFolder home) {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    static LocalCluster find() {
        return new LocalCluster(new HomeFolder(ClusterHome.find(System.getenv())));
    }

    /** Prints the daemon's answer, and returns the exit status. */
    int print(ControlSocket.Request request, String argument) throws IOException {
        Optional<String> answer = ControlSocket.ask(home, request, argument, PATIENCE);
        if (answer.isEmpty()) {
            throw new LaunchException(whySilent());
        }
        System.out.print(answer.get());
        return 0;
    }

    private String whySilent() throws IOException {
        if (HomeLock.holder(home).isPresent()) {
            return "the daemon in " + home.root() + " is starting, or does not answer. Its log is " + home.log() + ".";
        }
        if (home.isExpectedUp()) {
            return "the daemon in " + home.root() + " has died. `millrace up` resumes with everything kept.";
        }
        return "no cluster is running in " + home.root() + ". `millrace up` starts one.";
    }
}
