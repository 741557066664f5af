package org.millrace.agent;

import java.nio.file.Path;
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
 */
public record AgentSettings(
        String host,
        Path spool,
        Path shepherd,
        Path millraceHome,
        Path binFolder,
        SortedMap<String, String> resources,
        RemoteFiles remoteFiles) {}
