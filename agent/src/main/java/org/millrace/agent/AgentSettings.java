package org.millrace.agent;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.SortedMap;
import org.millrace.agent.launch.RemoteFiles;

/**
 * How one agent is set up.
 *
 * @param host the name under which it serves
 * @param spool a folder of its own, on a local disk, that every job owner can reach
 * @param shepherd the {@code millrace-shepherd} program
 * @param millraceHome given to jobs as {@code MILLRACE_HOME}
 * @param binFolder holds the PBS commands, and is added to each job's {@code PATH}
 * @param resources these replace what the agent detects: arch, ncpus, mem, ngpus
 * @param deliveryLimit how long one job's output and stage-out may take
 * @param cpus those among which jobs are confined; none if they are not to be
 */
public record AgentSettings(
        String host,
        Path spool,
        Path shepherd,
        Path millraceHome,
        Path binFolder,
        SortedMap<String, String> resources,
        RemoteFiles remoteFiles,
        Duration deliveryLimit,
        List<Integer> cpus) {
    public static final Duration USUAL_DELIVERY_LIMIT = Duration.ofHours(1);
}
