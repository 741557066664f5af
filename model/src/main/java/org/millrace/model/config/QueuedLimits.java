package org.millrace.model.config;

import java.util.List;
import org.millrace.model.attribute.AttributeTable;

/** The limits on unfinished and waiting jobs, which admission holds exactly. */
public final class QueuedLimits {
    private static final List<String> ATTRIBUTES = List.of(
            "max_queuable", "max_queued", "max_queued_res", "queued_jobs_threshold", "queued_jobs_threshold_res");

    private QueuedLimits() {}

    public static boolean isSetOn(ConfigObject serverOrQueue) {
        for (String name : serverOrQueue.attributes().keySet()) {
            if (ATTRIBUTES.contains(AttributeTable.baseOf(name))) {
                return true;
            }
        }
        return false;
    }
}
