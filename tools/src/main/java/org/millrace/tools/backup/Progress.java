package org.millrace.tools.backup;

import org.millrace.tools.launcher.daemon.Daemon;

/** Tells each step on standard error, which leaves standard output for the result. */
final class Progress implements Daemon.Watcher {
    @Override
    public void progress(String step) {
        System.err.println(step);
    }

    @Override
    public void ready(String summary) {
        progress(summary);
    }
}
