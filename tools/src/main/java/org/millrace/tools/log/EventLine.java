package org.millrace.tools.log;

import com.fasterxml.jackson.databind.node.TextNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.millrace.model.access.Identity;
import org.millrace.model.job.IndexSet;
import org.millrace.model.job.JobId;
import org.millrace.model.reservation.ReservationId;
import org.millrace.schemas.codec.Leaves;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.server.events.LoggedEvent;

/** An event in one line, for people: when, where, what, and the first of its details. */
final class EventLine {
    private static final Set<Class<?>> WHOLE =
            Set.of(JobId.class, ReservationId.class, Identity.class, IndexSet.class, Allocation.class);
    private static final Pattern PLAIN = Pattern.compile("[^\\s\\p{C}\"]+");
    private static final int DETAIL_CHARACTERS = 100;

    private EventLine() {}

    static String of(LoggedEvent event) {
        List<String> details = new ArrayList<>();
        Leaves.visit(event.record().event(), WHOLE, (name, value) -> {
            if (!value.equals("") && !value.equals(false) && !(value instanceof byte[])) {
                String text = value instanceof Allocation allocation ? allocation.execVnode() : value.toString();
                details.add(
                        value instanceof JobId && name.equals("job") ? 0 : details.size(),
                        shown(name) + "=" + shown(text));
            }
        });
        String by = event.record().by();
        return "%s  %-9s  %-17s  %s%s"
                .formatted(
                        Moments.show(event.record().at()),
                        event.shard().partition().equals(Address.DEFAULT_PARTITION)
                                ? event.shard().kind().label()
                                : event.shard().family(),
                        event.type(),
                        StringUtils.abbreviate(String.join(" ", details), DETAIL_CHARACTERS),
                        by == null ? "" : "  by " + shown(by))
                .stripTrailing();
    }

    /** Quoted if need be, so that a user's text cannot pose as another line or steer the terminal. */
    static String shown(String text) {
        return PLAIN.matcher(text).matches()
                ? text
                : TextNode.valueOf(text).toString().replaceAll("\\p{C}", "?");
    }
}
