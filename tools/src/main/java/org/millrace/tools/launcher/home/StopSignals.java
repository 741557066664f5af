package org.millrace.tools.launcher.home;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.millrace.tools.LaunchException;

/** Stops a home's processes by signal: TERM, and KILL for those that hang. Jobs go on. */
public final class StopSignals {
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(30);

    private interface Pids {
        List<Long> living() throws IOException;
    }

    private StopSignals() {}

    public static void stopAll(HomeFolder home) throws IOException {
        if (home.isExpectedUp()) {
            home.expectDown();
        }
        stop(() -> HomeLock.holders(home));
    }

    public static void stop(HomeFolder home, Member member) throws IOException {
        stop(() -> HomeLock.holder(home, member).stream().boxed().toList());
    }

    private static void stop(Pids pids) throws IOException {
        if (!endsAfter(ProcessHandle::destroy, pids) && !endsAfter(ProcessHandle::destroyForcibly, pids)) {
            throw new LaunchException("cannot stop the processes " + pids.living());
        }
    }

    private static boolean endsAfter(Consumer<ProcessHandle> signal, Pids pids) throws IOException {
        pids.living().forEach(pid -> ProcessHandle.of(pid).ifPresent(signal));
        return Polling.until(TIME_TO_STOP, () -> pids.living().isEmpty());
    }
}
