package org.millrace.tools.launcher;

import java.nio.file.Path;
import org.millrace.ifl.ClusterHome;
import org.millrace.server.identity.LocalAccounts;
import org.millrace.tools.launcher.daemon.Daemon;
import org.millrace.tools.launcher.home.HomeFolder;
import org.millrace.tools.launcher.home.Member;
import picocli.CommandLine;

/** Runs a daemon in the process of the command that asked for it. */
record Foreground(CommandLine command) implements Daemon.Watcher {
    /** Returns the exit status, once the daemon has been asked to stop. */
    int run(ClusterHome folder, Member member, Daemon.Purpose purpose) {
        HomeFolder home = new HomeFolder(folder);
        home.checkBelongsTo(LocalAccounts.ownName());
        home.prepare();
        Daemon.run(home, member, this, purpose);
        return 0;
    }

    int approve(Path config) {
        command.getOut().println(config + " is valid.");
        return 0;
    }

    @Override
    public void progress(String step) {
        command.getErr().println(step);
    }

    @Override
    public void ready(String summary) {
        command.getOut().println(summary);
    }
}
