package org.millrace.agent.run;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.millrace.agent.hook.HostHooks;
import org.millrace.agent.launch.Preparation;
import org.millrace.agent.spool.Spool;
import org.millrace.agent.usage.Cgroups;
import org.millrace.agent.usage.CpuSets;

/**
 * What the runs on one host share.
 *
 * @param deliveryLimit how long a run's files may take to deliver
 * @param mayAct whether the list is fresh enough to start a job or deliver its files by
 * @param sampleSoon called when a job has started, so that the server learns its session id
 */
record Host(
        String name,
        Spool spool,
        SpoolWatch spoolWatch,
        Preparation preparation,
        Cgroups cgroups,
        CpuSets cpus,
        Duration deliveryLimit,
        ServerLink server,
        Workers workers,
        Supplier<Spawner> spawner,
        BooleanSupplier mayAct,
        Runnable sampleSoon) {
    HostHooks hooks() {
        return server.hooks();
    }
}
