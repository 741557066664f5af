package org.millrace.commands.job.reservation;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.partition.Partitions;
import org.millrace.model.policy.Scheds;
import org.millrace.schemas.reservation.ReservationSpec;

/** The partitions that a reservation is offered to, in turn. */
final class Bidders {
    private Bidders() {}

    /** Those whose sched has scheduling on: the default one, then by the sched's name. */
    static List<String> scheduling(ReservationSpec spec, Config config) {
        List<String> allowed = all(spec, config);
        return Scheds.all(config).stream()
                .filter(sched -> sched.flag("scheduling"))
                .sorted(Comparator.comparing(
                                (ConfigObject sched) -> !sched.name().equals(Scheds.DEFAULT))
                        .thenComparing(ConfigObject::name))
                .flatMap(sched -> Scheds.partitionOf(sched).stream())
                .filter(allowed::contains)
                .toList();
    }

    /** With or without a sched, since a reservation whose vnodes are named needs only their ledger. */
    static List<String> all(ReservationSpec spec, Config config) {
        return spec.like().isEmpty()
                ? Partitions.all(config)
                : List.of(Partitions.ofJob(config, spec.like(), Optional.empty()));
    }
}
