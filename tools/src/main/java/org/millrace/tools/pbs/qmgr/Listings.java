package org.millrace.tools.pbs.qmgr;

import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Stream;
import org.millrace.ifl.Ifl;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.policy.Scheds;
import org.millrace.model.status.Attribute;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.tools.pbs.status.layout.Printable;
import org.millrace.tools.pbs.status.layout.Values;

/** Carries out {@code list} and {@code print}. */
final class Listings {
    private final Ifl pbs;
    private final Targets targets;
    private final PrintWriter out;

    Listings(Ifl pbs, Targets targets, PrintWriter out) {
        this.pbs = pbs;
        this.targets = targets;
        this.out = out;
    }

    /** Returns the names that could not be shown. */
    List<Listing.Missing> show(Directive.Show typed) {
        Directive.Show show = namesAreAttributes(typed)
                ? new Directive.Show(typed.loadable(), typed.kind(), List.of(), typed.names())
                : typed;
        Kind kind = show.kind();
        List<String> attributes =
                show.attributes().stream().map(name -> canonical(kind, name)).toList();
        boolean everything = show.names().isEmpty() && targets.active(kind).isEmpty() && kind != Kind.SERVER;
        List<String> names = everything ? targets.all(kind) : targets.resolve(kind, show.names());
        Listing listing = find(kind, names, attributes.isEmpty() && show.loadable() ? whole(kind) : attributes);
        List<Status> found = new Listing(listing.found(), List.of()).orThrow();
        if (!show.loadable()) {
            found.forEach(object -> list(kind, object));
            return listing.missing();
        }
        if (kind == Kind.SERVER && attributes.isEmpty()) {
            printCluster(found);
        } else {
            print(kind, found, everything || kind != Kind.RESOURCE, !attributes.isEmpty());
        }
        return listing.missing();
    }

    /** Each kind comes after those that its attributes name. */
    private void printCluster(List<Status> server) {
        Stream.of(Kind.RESOURCE, Kind.TIME_WINDOW, Kind.QUEUE, Kind.POLICY)
                .forEach(kind -> print(kind, all(kind), true, false));
        print(Kind.SERVER, server, true, false);
        print(
                Kind.SCHED,
                all(Kind.SCHED).stream().filter(Listings::addsToServer).toList(),
                true,
                false);
    }

    private List<Status> all(Kind kind) {
        return pbs.query(Query.all(kind.objectKind)).orThrow();
    }

    private static boolean addsToServer(Status sched) {
        return !sched.name().equals(Scheds.DEFAULT)
                || sched.attributes().stream()
                        .map(Attribute::name)
                        .filter(name -> !Scheds.ALIASES.contains(name))
                        .flatMap(name -> Kind.SCHED.table().find(name).stream())
                        .anyMatch(Kind.SCHED::isCopiedByPrint);
    }

    /** Words alone after the kind are attributes only if it is clear whose they would be. */
    private boolean namesAreAttributes(Directive.Show show) {
        if (show.names().isEmpty() || !show.attributes().isEmpty()) {
            return false;
        }
        String first = show.names().get(0);
        boolean isAttribute = show.kind().table().find(first).isPresent();
        if (show.kind() == Kind.SERVER) {
            return isAttribute || (!first.startsWith("@") && !targets.isThisServer(first));
        }
        return isAttribute && !targets.active(show.kind()).isEmpty();
    }

    private static String canonical(Kind kind, String attribute) {
        String part = AttributeTable.partOf(attribute);
        return kind.table().require(attribute).name() + (part.isEmpty() ? "" : "." + part);
    }

    /** A hook's files are given only when they are asked for by name. */
    private static List<String> whole(Kind kind) {
        return kind == Kind.HOOK ? kind.table().names() : List.of();
    }

    private Listing find(Kind kind, List<String> names, List<String> attributes) {
        if (names.isEmpty()) {
            return new Listing(List.of(), List.of());
        }
        Query query = Query.all(kind.objectKind).showing(attributes);
        return pbs.query(kind == Kind.SERVER ? query : query.named(names));
    }

    private void print(Kind kind, List<Status> objects, boolean withHeading, boolean named) {
        Dump dump = new Dump(out);
        if (withHeading && !objects.isEmpty()) {
            dump.heading(kind);
        }
        dump.objects(kind, objects, named);
    }

    private void list(Kind kind, Status object) {
        out.println(kind.title() + " " + object.name());
        for (Attribute attribute : object.attributes()) {
            Values.lines(attribute)
                    .forEach(value -> out.println("    " + attribute.name() + " = " + Printable.line(value)));
        }
        out.println();
    }
}
