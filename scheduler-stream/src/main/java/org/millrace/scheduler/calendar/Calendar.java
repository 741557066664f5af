package org.millrace.scheduler.calendar;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.millrace.model.calendar.Span;
import org.millrace.model.request.Request;
import org.millrace.scheduler.filter.QueueTie;
import org.millrace.scheduler.ledger.Ledger;
import org.millrace.scheduler.ledger.Walltimes;
import org.millrace.scheduler.placement.Pick;
import org.millrace.scheduler.placement.Placer;
import org.millrace.scheduler.supply.Supply;
import org.millrace.scheduler.supply.Vacancy;
import org.millrace.schemas.pool.PoolSizes;
import org.millrace.schemas.scheduler.SchedulerRow.LedgerEntry;
import org.millrace.schemas.scheduler.WaitReason;

/** Future free resources, as seen in one step: running jobs end by their walltime, and bookings come and go. */
public final class Calendar {
    private static final int FORECASTS_KEPT = 128;

    private record View(Instant from, List<Booking> bookings) {}

    private final Ledger ledger;
    private final Supplier<Placer> placer;
    private final Bookings bookings;
    private final Instant now;
    private final Instant soon;
    private final PoolSizes pools;
    private final Map<View, Forecast> forecasts = new HashMap<>();
    private final List<Booking> kept = new ArrayList<>();
    private @Nullable List<Booking> underWay;
    private long ledgerVersion;

    private final BiPredicate<String, Span> mayRun;

    public Calendar(Ledger ledger, Supplier<Placer> placer, Bookings bookings, PoolSizes pools, Instant now) {
        this(ledger, placer, bookings, pools, now, (queue, span) -> true);
    }

    /** @param mayRun whether a queue's job may still start if provisioning stretches it to this span */
    public Calendar(
            Ledger ledger,
            Supplier<Placer> placer,
            Bookings bookings,
            PoolSizes pools,
            Instant now,
            BiPredicate<String, Span> mayRun) {
        this.mayRun = mayRun;
        this.pools = pools;
        this.ledger = ledger;
        this.placer = placer;
        this.bookings = bookings;
        this.now = now;
        this.soon = now.truncatedTo(ChronoUnit.SECONDS).plusSeconds(1);
    }

    public Instant now() {
        return now;
    }

    public Bookings bookings() {
        return bookings;
    }

    /**
     * Vnodes that can hold a request throughout a span.
     *
     * @param queue decides which vnodes may be used, as for a job in it
     * @param ignored the name of bookings that are not in the way, such as those that the result would replace
     * @param more further bookings that are in the way
     */
    public Optional<List<Pick>> fit(String queue, Request request, Span span, String ignored, List<Booking> more) {
        return leavesReservedPools(request, span, ignored, more)
                ? placer().pick(queue, request, throughout(span, ignored, more))
                : Optional.empty();
    }

    /** From now on this is in the way of all that is fitted into this calendar. */
    public void keep(Booking place) {
        kept.add(place);
    }

    public List<Booking> kept() {
        return Collections.unmodifiableList(kept);
    }

    /** Whether reservations leave these amounts of the server's pools throughout a span. */
    public boolean leavesReservedPools(Map<String, Long> amounts, Span span) {
        return bookings.isEmpty() || poolsHold(amounts, span, "", List.of());
    }

    /** What the vnodes could give all through a span that starts now, if the present were another. */
    public Supply throughout(Vacancy imagined, Span span, List<Booking> more) {
        List<Booking> inTheWay = inTheWay(span, "", more);
        return inTheWay.isEmpty() ? imagined : new Forecast(this, imagined, now, inTheWay);
    }

    /** Whether the server's pools can give what a request asks of them throughout a span. */
    public boolean poolsHold(Request request, Span span, String ignored) {
        return poolsHold(pools.askedOfServer(request.resources()), span, ignored, List.of());
    }

    /** Without reservations, the gates and the limits of top jobs see to the pools. */
    private boolean leavesReservedPools(Request request, Span span, String ignored, List<Booking> more) {
        return bookings.isEmpty() || poolsHold(pools.askedOfServer(request.resources()), span, ignored, more);
    }

    private boolean poolsHold(Map<String, Long> asked, Span span, String ignored, List<Booking> more) {
        return asked.isEmpty()
                || new BookedPools(pools, this)
                        .leave(asked, notBeforeNow(span.from()), ignored, inTheWay(span, ignored, more));
    }

    /** Vnodes for a job that starts now: inside its queue's booking if there is one, else clear of all bookings. */
    public Optional<List<Pick>> fitNow(String queue, Request request, Duration length, List<Booking> more) {
        if (!bookings.confines(queue)) {
            return fitJob(queue, request, Span.lasting(now, length), more);
        }
        return bookings.serving(queue, now).flatMap(booking -> {
            Instant end =
                    Collections.min(List.of(now.plus(length), booking.span().to()));
            Map<String, Long> beyondBooking = pools.askedOfServer(request.resources());
            beyondBooking.keySet().removeAll(booking.resources().keySet());
            if (!poolsHold(beyondBooking, new Span(now, end), "", List.of())) {
                return Optional.empty();
            }
            return new ChangeAllowance(placer(), tieOf(booking), request, longer -> true)
                    .pick(new Span(now, end), span -> inside(booking, span.to()));
        });
    }

    /** Vnodes for a job that runs for this span, put off by the time that they take to provision. */
    public Optional<List<Pick>> fitJob(String queue, Request request, Span span, List<Booking> more) {
        return leavesReservedPools(request, span, "", more)
                ? allowance(queue, request, "", more).pick(span, longer -> throughout(longer, "", more))
                : Optional.empty();
    }

    /** What the vnodes can give to a job of this queue at this moment. */
    public Supply atPresent(String queue) {
        Instant next = now.plusMillis(1);
        return bookings.serving(queue, now)
                .map(booking -> inside(booking, next))
                .orElseGet(() -> throughout(new Span(now, next), "", List.of()));
    }

    /** Why the vnodes that have room for a job now cannot be provisioned for it, if that is what keeps it waiting. */
    public Optional<WaitReason> changeObstacle(String queue, Request request) {
        String tie = bookings.serving(queue, now).map(this::tieOf).orElse(queue);
        return placer().changeObstacle(tie, request, () -> atPresent(queue));
    }

    private ChangeAllowance allowance(String queue, Request request, String ignored, List<Booking> more) {
        return new ChangeAllowance(
                placer(),
                queue,
                request,
                span -> mayRun.test(queue, span) && leavesReservedPools(request, span, ignored, more));
    }

    private Supply inside(Booking booking, Instant until) {
        Instant end = Collections.min(List.of(until, booking.span().to()));
        return new Enclosure(
                booking, ledger, placer().vacancy(), throughout(new Span(now, end), booking.name(), List.of()));
    }

    private String tieOf(Booking booking) {
        return ledger.node(booking.allocation().slots().get(0).vnode())
                .map(QueueTie::queueOf)
                .orElse("");
    }

    /** Vnodes out of those that a booking names, if they can hold the request throughout a span. */
    public Optional<List<Pick>> fitWithin(
            Booking booking, String queue, Request request, Span span, List<Booking> more) {
        return leavesReservedPools(request, span, booking.name(), more)
                ? allowance(queue, request, booking.name(), more)
                        .pick(span, longer -> new Portion(throughout(longer, booking.name(), more), booking))
                : Optional.empty();
    }

    /** Whether the jobs that are still running at that time leave room for a request. */
    public boolean fitsUnbooked(String queue, Request request, Instant time) {
        return placer().pick(queue, request, forecast(time, List.of())).isPresent();
    }

    /** The first time after this one, which is not in the past, at which a running job may end; else the end of time. */
    public Instant nextEnd(Instant after) {
        Instant next = Objects.requireNonNullElse(ledger.ends().higher(after), Span.END_OF_TIME);
        if (soon.isAfter(after) && soon.isBefore(next) && ledger.ends().floor(now) != null) {
            next = soon;
        }
        for (Booking booking : underWay()) {
            Instant closing = booking.span().to();
            next = closing.isAfter(after) && closing.isBefore(next) ? closing : next;
        }
        return next;
    }

    List<Booking> underWay() {
        if (underWay == null) {
            underWay = bookings.overlapping(new Span(now, now.plusMillis(1)));
        }
        return underWay;
    }

    /** Whether these very amounts on these very vnodes are free throughout a span. */
    public boolean holds(Booking wanted, List<Booking> more) {
        Supply supply = throughout(wanted.span(), wanted.name(), more);
        List<String> resources = wanted.allocation().resources();
        return resources.stream().allMatch(placer().capacity()::knows)
                && wanted.vnodes().stream()
                        .allMatch(name -> supply.topology()
                                .numberOf(name)
                                .filter(vnode -> supply.admits(vnode, wanted.sharing()))
                                .filter(vnode -> resources.stream()
                                        .allMatch(resource ->
                                                supply.levels(resource).onVnode(vnode)
                                                        >= wanted.amountOn(name, resource)))
                                .isPresent());
    }

    /** What the vnodes can give all through a span. It holds until the ledger changes. */
    public Supply throughout(Span span, String ignored, List<Booking> more) {
        return forecast(notBeforeNow(span.from()), inTheWay(span, ignored, more));
    }

    private Instant notBeforeNow(Instant time) {
        return time.isAfter(now) ? time : now;
    }

    /** In the order of their starts. */
    private List<Booking> inTheWay(Span span, String ignored, List<Booking> more) {
        Span ahead = new Span(notBeforeNow(span.from()), span.to());
        List<Booking> inTheWay = bookings.overlapping(ahead);
        Stream.concat(kept.stream(), more.stream())
                .filter(booking -> booking.span().overlaps(ahead))
                .forEach(inTheWay::add);
        inTheWay.removeIf(booking -> booking.name().equals(ignored));
        inTheWay.sort(Comparator.comparing(booking -> booking.span().from()));
        return inTheWay;
    }

    private Supply forecast(Instant from, List<Booking> inTheWay) {
        if (inTheWay.isEmpty() && from.equals(now)) {
            return placer().vacancy();
        }
        forgetIfLedgerChanged();
        if (forecasts.size() >= FORECASTS_KEPT) {
            forecasts.clear();
        }
        return forecasts.computeIfAbsent(new View(from, inTheWay), view -> new Forecast(this, from, inTheWay));
    }

    /** A job that is past its time is expected to end at any moment. One in a booking ends with that. */
    public Instant endOf(LedgerEntry entry) {
        Instant end = Walltimes.endOf(entry);
        String queue = entry.holding().holder().queue();
        if (bookings.confines(queue)) {
            Instant closing = bookings.serving(queue, now)
                    .map(booking -> booking.span().to())
                    .orElse(now);
            end = closing.isBefore(end) ? closing : end;
        }
        return end.isAfter(now) ? end : soon;
    }

    private void forgetIfLedgerChanged() {
        if (ledgerVersion != ledger.version()) {
            ledgerVersion = ledger.version();
            forecasts.clear();
        }
    }

    public Ledger ledger() {
        return ledger;
    }

    public Placer placer() {
        return placer.get();
    }
}
