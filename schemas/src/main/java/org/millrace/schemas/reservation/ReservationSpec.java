package org.millrace.schemas.reservation;

import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import org.millrace.model.request.Request;

/**
 * What a reservation asks for.
 *
 * @param attributes its name, access lists, rule and time zone, by PBS name, as canonical text
 * @param occurrences in order, past ones included
 * @param like the queue whose partition and vnodes it is confined to; empty for none
 * @param hosts those that a maintenance reservation takes whole
 */
public record ReservationSpec(
        SortedMap<String, String> attributes,
        Request request,
        List<Occurrence> occurrences,
        String like,
        List<String> hosts) {
    public Optional<String> attribute(String name) {
        return Optional.ofNullable(attributes.get(name));
    }

    public ReservationSpec with(Request changed) {
        return new ReservationSpec(attributes, changed, occurrences, like, hosts);
    }

    /** Whether a scheduler would treat the two alike. */
    public boolean asksTheSameAs(ReservationSpec other) {
        return request.equals(other.request) && occurrences.equals(other.occurrences);
    }
}
