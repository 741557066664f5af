package org.millrace.schemas.run;

import java.util.SortedMap;

/**
 * What an agent says of itself.
 *
 * @param incarnation changes with every start of the agent
 * @param spool changes only if the agent's spool folder is lost, and with it all knowledge of earlier runs
 * @param physicalCpus shown as {@code pcpus}
 * @param resources what the host offers unless a manager says otherwise: arch, ncpus, mem, ngpus. Also
 *     {@code current_NAME}, for each provisioning resource whose value the host states
 */
public record HostReport(
        String host, String incarnation, String spool, int physicalCpus, SortedMap<String, String> resources) {}
