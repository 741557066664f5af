package org.millrace.agent.hook;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.millrace.model.error.PbsException;
import org.millrace.schemas.run.HookDesk;

/** Whichever server the agent is connected to, as hooks use it. */
public interface HookServer {
    /** Fails as in an outage if there is none. */
    <T> T once(Function<HookDesk, T> request);

    /** Waits out any outage. */
    default <T> T patiently(Function<HookDesk, T> request) {
        while (true) {
            try {
                return once(request);
            } catch (PbsException failure) {
                if (!failure.error().isOutage() || Thread.currentThread().isInterrupted()) {
                    throw failure;
                }
                LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
            }
        }
    }
}
