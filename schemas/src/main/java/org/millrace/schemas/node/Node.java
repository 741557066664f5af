package org.millrace.schemas.node;

import java.util.SortedMap;

/**
 * A vnode.
 *
 * @param serial the order of creation, which is the order of listings and of placement
 * @param host the agent that runs its jobs
 * @param attributes what has been set or reported, as canonical text, such as {@code resources_available.ncpus}
 * @param spool the id of the agent's spool folder; empty until an agent has reported
 * @param sharesHost its host has other vnodes, in whatever partition
 */
public record Node(
        String name,
        long serial,
        String host,
        SortedMap<String, String> attributes,
        boolean up,
        boolean offline,
        String spool,
        boolean sharesHost) {}
