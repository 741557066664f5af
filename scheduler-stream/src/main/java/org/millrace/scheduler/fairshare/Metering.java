package org.millrace.scheduler.fairshare;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.millrace.model.error.PbsError;
import org.millrace.owner.Step;
import org.millrace.scheduler.ledger.Ledger;
import org.millrace.scheduler.ledger.Walltimes;
import org.millrace.schemas.fairshare.FairshareEvent;
import org.millrace.schemas.fairshare.UsageMeter;
import org.millrace.schemas.scheduler.Holding;
import org.millrace.schemas.scheduler.SchedulerRow;
import org.millrace.schemas.suspension.Pause;

/** Decides how usage changes: jobs are charged as they run and when they end, and all usage decays. */
public final class Metering {
    private static final Duration INTERVAL = Duration.ofMinutes(1);
    private static final int ENTITIES_PER_EVENT = 500;

    private final Fairshare fairshare;
    private final UsageBook book;
    private final Ledger ledger;
    private final Step step;

    public Metering(Fairshare fairshare, UsageBook book, Ledger ledger, Step step) {
        this.fairshare = fairshare;
        this.book = book;
        this.ledger = ledger;
        this.step = step;
    }

    /** An idle partition wakes only to decay what has been used. */
    public static Optional<Instant> nextDue(UsageBook book, Ledger ledger) {
        return book.meter().flatMap(meter -> {
            if (ledger.entries().isEmpty()) {
                return Optional.of(meter.nextDecay())
                        .filter(due -> !book.byEntity().isEmpty());
            }
            return Optional.of(Collections.min(List.of(meter.chargedAt().plus(INTERVAL), meter.nextDecay())));
        });
    }

    /** Starts or stops the meter, or takes in a new decay time. */
    public void keep(boolean wanted) {
        UsageMeter meter = book.meter().orElse(null);
        if (meter == null && wanted) {
            step.emit(new FairshareEvent.UsageMetered(
                    new UsageMeter(step.now(), ledger.nextId(), step.now(), fairshare.decaySeconds())));
        } else if (meter != null && !wanted) {
            charge(ledger.entries(), meter);
            step.emit(new FairshareEvent.UsageMetered(null));
        } else if (meter != null && meter.decaySeconds() != fairshare.decaySeconds()) {
            chargeRunning(meter, meter.decayedAt());
        }
    }

    /** Makes up for every decay that has fallen due, and charges the running jobs. */
    public void catchUp() {
        book.meter().ifPresent(meter -> {
            long periods = Duration.between(meter.decayedAt(), step.now()).toSeconds() / meter.decaySeconds();
            chargeRunning(meter, meter.decayedAt().plusSeconds(periods * meter.decaySeconds()));
            if (periods > 0) {
                step.emit(new FairshareEvent.UsageDecayed(StrictMath.pow(fairshare.decayFactor(), (double) periods)));
            }
        });
    }

    /** To be called before they leave the ledger, or are suspended. */
    public void chargeEnding(List<Holding> ending) {
        book.meter()
                .ifPresent(meter -> charge(ending.stream().map(ledger::entryOf).toList(), meter));
    }

    public void decayNow() {
        book.meter().ifPresent(meter -> chargeRunning(meter, step.now()));
        step.emit(new FairshareEvent.UsageDecayed(fairshare.decayFactor()));
    }

    public void set(String entity, double usage) {
        if (!Double.isFinite(usage) || usage < 0) {
            throw PbsError.BAD_VALUE.exception().advising("usage is a number, 0 or more");
        }
        if (!fairshare.tree().contains(entity) && !book.byEntity().containsKey(entity)) {
            throw PbsError.BAD_VALUE.saying("Fairshare Entity " + entity + " does not exist.");
        }
        if (fairshare.tree().isGroup(entity)) {
            throw PbsError.BAD_VALUE.exception().advising(entity + " is a group, whose usage is that of its members");
        }
        book.meter().ifPresent(meter -> chargeRunning(meter, meter.decayedAt()));
        step.emit(new FairshareEvent.UsageSet(entity, usage));
    }

    public void trim() {
        inBatches(fairshare.shares(book).unknown(), FairshareEvent.UsageForgotten::new);
    }

    private void chargeRunning(UsageMeter meter, Instant decayedAt) {
        charge(ledger.entries(), meter);
        step.emit(new FairshareEvent.UsageMetered(
                new UsageMeter(step.now(), ledger.nextId(), decayedAt, fairshare.decaySeconds())));
    }

    private void charge(Collection<SchedulerRow.LedgerEntry> entries, UsageMeter meter) {
        SortedMap<String, Double> owed = new TreeMap<>();
        for (SchedulerRow.LedgerEntry entry : entries) {
            double more = costUntil(step.now(), entry) - paid(entry, meter);
            if (more > 0) {
                owed.merge(fairshare.entityOf(entry.holding().holder()), more, Double::sum);
            }
        }
        inBatches(
                owed.entrySet().stream()
                        .map(each -> new FairshareEvent.Charge(each.getKey(), each.getValue()))
                        .toList(),
                FairshareEvent.UsageCharged::new);
    }

    /** A run is charged when it is suspended, and costs nothing until it resumes. */
    private double paid(SchedulerRow.LedgerEntry entry, UsageMeter meter) {
        Pause pause = entry.holding().pause();
        if (pause != null) {
            return costUntil(Collections.max(List.of(meter.chargedAt(), pause.since())), entry);
        }
        return entry.holding().id() < meter.nextAllocation() ? costUntil(meter.chargedAt(), entry) : 0;
    }

    private double costUntil(Instant time, SchedulerRow.LedgerEntry entry) {
        return fairshare.cost(
                entry.holding().amounts(), Walltimes.ran(entry, time).toMillis() / 1000.0);
    }

    private <T> void inBatches(List<T> all, Function<List<T>, FairshareEvent> event) {
        for (int from = 0; from < all.size(); from += ENTITIES_PER_EVENT) {
            step.emit(event.apply(List.copyOf(all.subList(from, Math.min(all.size(), from + ENTITIES_PER_EVENT)))));
        }
    }
}
