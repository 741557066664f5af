package org.millrace.commands.reservation;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.millrace.model.Limits;
import org.millrace.model.alternative.Alternatives;
import org.millrace.model.alternative.ResourceLists;
import org.millrace.model.attribute.Allowed;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.config.Config;
import org.millrace.model.config.StoredSize;
import org.millrace.model.error.PbsError;
import org.millrace.model.provision.AskedValues;
import org.millrace.model.request.Place;
import org.millrace.model.request.Request;
import org.millrace.model.request.RequestDefaults;
import org.millrace.model.request.Requests;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.schemas.reservation.Occurrence;
import org.millrace.schemas.reservation.Reservation;
import org.millrace.schemas.reservation.ReservationSpec;
import org.millrace.schemas.reservation.ReservedQueueCommand.SubmitReservation;
import org.millrace.schemas.scheduler.Allocation;

/** Works out what a new or changed reservation asks for, and refuses what makes no sense. */
public final class Specs {
    /** A row holds two specs and a plan. */
    private static final int MOST_BYTES = Limits.RECORD_BYTES / 16;

    private static final Set<String> LAYOUT = Set.of("select", "place", "nodes");
    private static final Pattern HOST = Pattern.compile("\\w[\\w.-]{0,254}");

    private Specs() {}

    /**
     * @param lists the resources of each of its alternatives
     * @param like the queue that it is confined to; empty for none
     */
    public static ReservationSpec submitted(
            SubmitReservation command, List<SortedMap<String, String>> lists, String like, Config config, Instant now) {
        List<Asked> each = Asked.forEach(lists, ResourceLists.besides(command.attributes()));
        Asked asked = each.get(0);
        SortedMap<String, String> attributes = changed(new TreeMap<>(), asked);
        List<String> hosts = command.hosts();
        List<SortedMap<String, String>> resources = each.stream()
                .map(one -> hosts.isEmpty() ? one.resources() : wholeHosts(hosts, one, like))
                .toList();
        Occurrence first = asked.times().first(now);
        String rule = attributes.get("reserve_rrule");
        if (rule == null && attributes.containsKey("reserve_timezone")) {
            throw PbsError.INVALID_REQUEST
                    .exception()
                    .advising("reserve_timezone is for a reservation with a reserve_rrule");
        }
        List<Occurrence> occurrences = rule == null
                ? List.of(first)
                : AskedTimes.repeat(first, rule, attributes.getOrDefault("reserve_timezone", ""));
        List<Request> requests =
                Alternatives.each(resources.size(), index -> request(resources.get(index), like, config));
        return bounded(new ReservationSpec(attributes, requests, null, occurrences, like, hosts));
    }

    /** The start, end and duration that these attributes come to, by their PBS names. */
    public static Map<String, String> firstTimes(
            SortedMap<String, String> attributes, List<SortedMap<String, String>> lists, Instant now) {
        Occurrence first = Asked.forEach(lists, attributes).get(0).times().first(now);
        return Map.of(
                "reserve_start",
                Long.toString(first.start().getEpochSecond()),
                "reserve_end",
                Long.toString(first.end().getEpochSecond()),
                "reserve_duration",
                Long.toString(first.seconds()));
    }

    /** New times are for the current occurrence alone, and a new {@code select} for all that are left. */
    public static ReservationSpec altered(
            Reservation reservation, SortedMap<String, String> changes, Config config, Instant now) {
        Asked asked = Asked.read(changes, false);
        ReservationSpec old = reservation.spec();
        List<Occurrence> occurrences = new ArrayList<>(old.occurrences());
        if (!asked.times().isEmpty()) {
            Occurrence changed = asked.times().appliedTo(reservation.occurrence(), now);
            int next = reservation.current() + 1;
            if (next < occurrences.size()
                    && changed.end().isAfter(occurrences.get(next).start())) {
                throw PbsError.OCCURRENCE_CONFLICT.exception();
            }
            occurrences.set(reservation.current(), changed);
        }
        Request request = old.request();
        if (!asked.resources().isEmpty()) {
            if (!asked.resources().keySet().equals(Set.of("select"))
                    || !old.hosts().isEmpty()) {
                throw PbsError.NOT_SUPPORTED
                        .exception()
                        .advising("of the resources only select can be changed, and not for a maintenance reservation");
            }
            request = request(Requests.alter(request, asked.resources()), old.like(), config);
        }
        return bounded(new ReservationSpec(
                changed(old.attributes(), asked),
                old.with(request).requests(),
                old.selected(),
                occurrences,
                old.like(),
                old.hosts()));
    }

    /** A maintenance reservation learns what its hosts have only from the scheduler. */
    public static ReservationSpec sizedBy(ReservationSpec spec, Allocation placement, Config config) {
        if (spec.hosts().isEmpty()) {
            return spec;
        }
        String select = placement.chunks().stream()
                .map(chunk -> "host=" + chunk.get(0).host() + ":ncpus=" + placement.total("ncpus", chunk))
                .collect(Collectors.joining("+"));
        RequestDefaults none = new RequestDefaults(new TreeMap<>(), new TreeMap<>());
        return spec.with(
                Requests.build(new TreeMap<>(Map.of("select", select, "place", "exclhost")), none, config.resources()));
    }

    private static SortedMap<String, String> changed(SortedMap<String, String> old, Asked asked) {
        SortedMap<String, String> attributes = new TreeMap<>(old);
        attributes.putAll(asked.settings());
        attributes.values().removeIf(String::isEmpty);
        AttributeTable.RESERVATION.fillDefaults(attributes);
        return attributes;
    }

    private static SortedMap<String, String> wholeHosts(List<String> hosts, Asked asked, String like) {
        if (!asked.resources().isEmpty() || asked.settings().containsKey("reserve_rrule") || !like.isEmpty()) {
            throw PbsError.INVALID_REQUEST
                    .exception()
                    .advising("a maintenance reservation has hosts in place of resources, a rule and a queue");
        }
        Set<String> seen = new HashSet<>();
        for (String host : hosts) {
            if (!HOST.matcher(host).matches()) {
                throw PbsError.INVALID_NAME.about(Allowed.quoted(host));
            }
            if (!seen.add(host)) {
                throw PbsError.DUPLICATE_IN_LIST.saying("Duplicate host: " + host);
            }
        }
        String select = hosts.stream().map(host -> "host=" + host).collect(Collectors.joining("+"));
        return new TreeMap<>(Map.of("select", select, "place", "exclhost"));
    }

    /** Chunks get the defaults that its jobs' chunks will get. Job-wide defaults are for jobs alone. */
    private static Request request(SortedMap<String, String> resources, String like, Config config) {
        ResourceCatalog catalog = config.resources();
        resources.keySet().forEach(name -> requireReservable(name, catalog));
        SortedMap<String, String> chunk = config.server().resources("default_chunk");
        config.queue(like).ifPresent(queue -> chunk.putAll(queue.resources("default_chunk")));
        Request request = Requests.build(resources, new RequestDefaults(new TreeMap<>(), chunk), catalog);
        return AskedValues.anyIn(request.chunks(), catalog) ? onWholeVnodes(request) : request;
    }

    /** A vnode can be provisioned only while nothing else is on it. */
    private static Request onWholeVnodes(Request request) {
        Place asked = request.place();
        if (asked.sharing().compareTo(Place.Sharing.EXCL) >= 0) {
            return request;
        }
        SortedMap<String, String> shown = new TreeMap<>(request.resources());
        shown.compute(
                "place",
                (name, place) -> Stream.concat(
                                Stream.ofNullable(place)
                                        .flatMap(text -> Arrays.stream(text.split(":")))
                                        .filter(word -> !word.equalsIgnoreCase("shared")),
                                Stream.of("excl"))
                        .collect(Collectors.joining(":")));
        return new Request(
                request.asked(),
                shown,
                request.chunks(),
                new Place(asked.arrangement(), Place.Sharing.EXCL, asked.group()));
    }

    private static void requireReservable(String name, ResourceCatalog catalog) {
        if (!LAYOUT.contains(name)
                && catalog.find(name)
                        .filter(resource -> !resource.isHostLevel() && !resource.isConsumable())
                        .isPresent()) {
            throw PbsError.NOT_SUPPORTED
                    .exception()
                    .advising("a reservation holds only what vnodes have and what jobs use up; ask for " + name
                            + " in its jobs");
        }
    }

    private static ReservationSpec bounded(ReservationSpec spec) {
        long requests = spec.requests().stream()
                .mapToLong(request -> StoredSize.of(request.resources()))
                .sum();
        if (StoredSize.of(spec.attributes()) + requests > MOST_BYTES) {
            throw PbsError.TOO_LARGE
                    .exception()
                    .advising("a reservation's attributes and resources take at most " + (MOST_BYTES >> 10) + " KB");
        }
        return spec;
    }
}
