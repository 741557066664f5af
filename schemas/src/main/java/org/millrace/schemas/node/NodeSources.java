package org.millrace.schemas.node;

import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import org.millrace.schemas.run.HostReport;

/**
 * Where a vnode's attributes come from. They are kept apart so that unsetting one brings back what the agent says.
 *
 * @param set what managers and operators have set
 * @param report the last word of its host's agent, if there has been one
 */
public record NodeSources(
        SortedMap<String, String> set, @Nullable HostReport report) {}
