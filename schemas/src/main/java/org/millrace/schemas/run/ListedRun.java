package org.millrace.schemas.run;

import java.util.List;
import java.util.SortedMap;

/**
 * What should be true of one run on an agent's host.
 *
 * @param spool the spool id that the run was allocated under
 * @param farewell why the run is to end, for the end of its standard error; or empty
 * @param limits by resource name, as amounts: walltime and cput in seconds; mem, vmem and pmem in bytes, on this host
 * @param killDelaySeconds from TERM to KILL
 * @param notices not yet confirmed, in rising order
 */
public record ListedRun(
        RunId id,
        String spool,
        Goal goal,
        String farewell,
        SortedMap<String, Long> limits,
        int killDelaySeconds,
        List<Notice> notices) {
    public enum Goal {
        RUNNING,
        /** End it and deliver its files. */
        ENDING,
        /** End it, but deliver nothing: the job will run again. */
        REQUEUING
    }
}
