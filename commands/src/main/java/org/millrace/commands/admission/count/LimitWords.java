package org.millrace.commands.admission.count;

import java.util.Locale;
import org.millrace.model.attribute.EntityLimits.Limit;
import org.millrace.model.attribute.EntityLimits.Scope;

/**
 * How PBS words a broken queued limit. Workflow tools match on these messages to know that they should try again.
 *
 * @param queue empty for a limit of the server
 * @param onlyWaiting the limit counts only jobs in state Q
 */
record LimitWords(String queue, boolean onlyWaiting) {
    private static final String IN_STATE_Q = " in 'Q' state";

    String tooManyJobs(Limit limit) {
        if (limit.isGeneric()) {
            return "would exceed " + place() + "'s per-" + noun(limit) + " limit"
                    + (onlyWaiting ? " of jobs" + IN_STATE_Q : "");
        }
        String whose = limit.scope() == Scope.OVERALL ? "" : " for " + noun(limit) + " " + limit.name();
        return "Maximum number of jobs" + (onlyWaiting ? IN_STATE_Q : "") + whose + " already in " + place();
    }

    String tooMuchOf(String resource, Limit limit) {
        return "would exceed " + whose(limit) + "limit on resource " + resource + " in " + place()
                + (onlyWaiting ? " for jobs" + IN_STATE_Q : "");
    }

    private static String whose(Limit limit) {
        if (limit.scope() == Scope.OVERALL) {
            return "";
        }
        return limit.isGeneric() ? "per-" + noun(limit) + " " : noun(limit) + " " + limit.name() + "'s ";
    }

    private static String noun(Limit limit) {
        return limit.scope().name().toLowerCase(Locale.ROOT);
    }

    private String place() {
        return queue.isEmpty() ? "complex" : "queue " + queue;
    }
}
