package org.millrace.tools.launcher.daemon;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.millrace.ifl.ClusterHome;
import org.millrace.tools.LaunchException;
import org.millrace.tools.launcher.home.HomeFolder;
import org.millrace.tools.launcher.home.HomeLock;

/** The cluster that this user's PBS commands would reach. */
public record LocalCluster(HomeFolder home) {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    public static LocalCluster find() {
        return new LocalCluster(new HomeFolder(ClusterHome.find(System.getenv())));
    }

    /** Prints the daemon's answer, and returns the exit status. */
    public int print(ControlSocket.Request request, String argument) throws IOException {
        System.out.print(ask(request, argument));
        return 0;
    }

    public String ask(ControlSocket.Request request, String argument) throws IOException {
        Optional<String> answer = ControlSocket.ask(home, request, argument, PATIENCE);
        if (answer.isEmpty()) {
            throw new LaunchException(whySilent());
        }
        return answer.get();
    }

    private String whySilent() throws IOException {
        if (home.hasOnlyAnAgent()) {
            return "this host has only an agent. Run this on a server's host; `qstat -B` works here.";
        }
        if (!HomeLock.holders(home).isEmpty()) {
            return "no server in " + home.root() + " answers. It may be starting; the logs are in " + home.logs() + ".";
        }
        if (home.isExpectedUp()) {
            return "the daemon in " + home.root() + " has died. `millrace up` resumes with everything kept.";
        }
        return "no cluster is running in " + home.root() + ". `millrace up` starts one.";
    }
}
