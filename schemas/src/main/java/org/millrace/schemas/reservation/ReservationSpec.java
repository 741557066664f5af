package org.millrace.schemas.reservation;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.millrace.model.request.Request;

/**
 * What a reservation asks for.
 *
 * @param attributes its name, access lists, rule and time zone, by PBS name, as canonical text
 * @param requests its alternatives, in order of preference
 * @param selected which of several has been confirmed, from 0; null until one has
 * @param occurrences in order, past ones included
 * @param like the queue whose partition and vnodes it is confined to; empty for none
 * @param hosts those that a maintenance reservation takes whole
 */
public record ReservationSpec(
        SortedMap<String, String> attributes,
        List<Request> requests,
        @Nullable Integer selected,
        List<Occurrence> occurrences,
        String like,
        List<String> hosts) {

    public Optional<String> attribute(String name) {
        return Optional.ofNullable(attributes.get(name));
    }

    /** The selected one, or else the first. */
    public Request request() {
        return requests.get(requestIndex());
    }

    public int requestIndex() {
        return selected == null ? 0 : selected;
    }

    /** What a scheduler may confirm, in order. A choice that has been made stays. */
    public List<ReservationSpec> options() {
        return selected != null
                ? List.of(this)
                : IntStream.range(0, requests.size()).mapToObj(this::selecting).toList();
    }

    public ReservationSpec selecting(int index) {
        return requests.size() == 1 ? this : new ReservationSpec(attributes, requests, index, occurrences, like, hosts);
    }

    /** With this in place of its {@link #request}. */
    public ReservationSpec with(Request changed) {
        List<Request> all = new ArrayList<>(requests);
        all.set(requestIndex(), changed);
        return new ReservationSpec(attributes, List.copyOf(all), selected, occurrences, like, hosts);
    }

    /** Whether a scheduler would treat the two alike. */
    public boolean asksTheSameAs(ReservationSpec other) {
        return requests.equals(other.requests) && occurrences.equals(other.occurrences);
    }
}
