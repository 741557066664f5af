package org.millrace.schemas.run;

import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * What should be true of one run on an agent's host.
 *
 * @param spool the spool id that the run was allocated under; empty for a sister
 * @param stop null unless the run's processes are to stand still
 * @param farewell why the run is to end, for the end of its standard error; or empty
 * @param limits by resource name, as amounts: walltime and cput in seconds; mem, vmem and pmem in bytes, on this host
 * @param killDelaySeconds from TERM to KILL
 * @param notices not yet confirmed, in rising order
 * @param slots how many the run has on all its hosts, which falls when it releases some
 * @param part null while only its first host has processes
 */
public record ListedRun(
        RunId id,
        String spool,
        Goal goal,
        @Nullable Stop stop,
        String farewell,
        SortedMap<String, Long> limits,
        int killDelaySeconds,
        List<Notice> notices,
        int slots,
        @Nullable Part part) {
    /**
     * @param sister this is not the run's first host, so it runs tasks and no script
     * @param ready for a sister, its report that it takes tasks has been stored; for the first host, every sister's
     * @param refusal why a sister could not join; or empty
     */
    public record Part(boolean sister, boolean ready, String refusal) {}

    public boolean isSister() {
        return part != null && part.sister();
    }

    public boolean isReady() {
        return part != null && part.ready();
    }

    /**
     * @param number of the suspension, for the report
     * @param confirmed that report has been stored
     */
    public record Stop(int number, boolean confirmed) {}

    /** The number of the suspension that it is to stand still for; else 0. */
    public int suspension() {
        return stop == null ? 0 : stop.number();
    }

    public enum Goal {
        RUNNING,
        /** End it and deliver its files. */
        ENDING,
        /** End it, but deliver nothing: the job will run again. */
        REQUEUING
    }
}
