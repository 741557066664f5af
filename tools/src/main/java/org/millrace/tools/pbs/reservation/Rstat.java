package org.millrace.tools.pbs.reservation;

import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.millrace.ifl.Ifl;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.reservation.ReservationId;
import org.millrace.model.resource.ValueType;
import org.millrace.model.status.Attribute;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.PbsCommand;
import org.millrace.tools.pbs.Syntax;
import org.millrace.tools.pbs.Syntax.Option;
import org.millrace.tools.pbs.control.Failures;
import org.millrace.tools.pbs.status.layout.Printable;
import org.millrace.tools.pbs.status.layout.Values;

/** Shows reservations. */
final class Rstat implements PbsCommand {
    private static final Syntax SYNTAX = new Syntax(
            "pbs_rstat",
            "show reservations",
            "usage: pbs_rstat [-fFBS] [reservation-name...]\n       pbs_rstat --version",
            List.of(
                    Option.flag("S", "one line each, which is the default"),
                    Option.flag("B", "only their ids"),
                    Option.flag("f", "every attribute"),
                    Option.flag("F", "the same as -f")),
            "pbs_rstat -f R22");

    private static final DateTimeFormatter DATE = DateTimeFormatter.ofPattern("EEE MMM dd HH:mm:ss yyyy", Locale.US);
    private static final String VARIABLES = "Variable_List";

    /** The parts that PBS lists last, in its order. */
    private static final List<String> LAST_RESOURCES =
            List.of("Resource_List.select", "Resource_List.place", "Resource_List.walltime");

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public int run(Arguments arguments, Caller caller, Ifl pbs) {
        Failures failures = new Failures(SYNTAX.name(), caller);
        List<String> asked = arguments.allOperands();
        asked.stream()
                .filter(id -> !ReservationId.isWellFormed(id))
                .forEach(id -> failures.addMalformed(RequestOptions.malformedId(id)));
        List<String> ids = asked.stream().filter(ReservationId::isWellFormed).toList();
        if (ids.isEmpty() && !asked.isEmpty()) {
            return failures.exitStatus();
        }
        Listing listing = pbs.query(Query.all(ObjectKind.RESERVATION).named(ids));
        String form = arguments.options().isEmpty()
                ? "S"
                : arguments.options().get(arguments.options().size() - 1).name();
        ZonedDateTime now = caller.now().atZone(caller.zone());
        switch (form) {
            case "S" -> ReservationLines.print(listing.found(), now, caller.out());
            case "B" -> listing.found().forEach(each -> caller.out().println("Resv ID: " + each.name()));
            default -> listing.found().forEach(each -> printWhole(each, caller));
        }
        listing.missing()
                .forEach(
                        missing -> failures.add(missing.error(), missing.error().text() + " " + missing.name()));
        return failures.exitStatus();
    }

    private static void printWhole(Status reservation, Caller caller) {
        caller.out().println("Resv ID: " + reservation.name());
        for (Attribute attribute : Values.withVariablesJoined(inPbsOrder(reservation.attributes()))) {
            caller.out().println(attribute.name() + " = " + Printable.line(text(attribute, caller)));
        }
        caller.out().println();
    }

    private static List<Attribute> inPbsOrder(List<Attribute> attributes) {
        Comparator<String> byRow = Comparator.comparing(AttributeTable::baseOf, AttributeTable.RESERVATION.order());
        Comparator<String> order = byRow.thenComparingInt(LAST_RESOURCES::indexOf)
                .thenComparing(name -> !name.equals(VARIABLES + ".PBS_O_LOGNAME"));
        return attributes.stream()
                .sorted(Comparator.comparing(Attribute::name, order))
                .toList();
    }

    private static String text(Attribute attribute, Caller caller) {
        return attribute.type() == ValueType.TIMESTAMP
                ? DATE.format(
                        Instant.ofEpochSecond(Long.parseLong(attribute.value())).atZone(caller.zone()))
                : attribute.value();
    }
}
