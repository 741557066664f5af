package org.millrace.tools.pbs.qmgr;

import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.millrace.ifl.Ifl;
import org.millrace.model.error.Spelling;
import org.millrace.model.policy.Scheds;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.tools.pbs.control.ThisServer;

/** Works out which objects a directive is about, and remembers those that were made active. */
final class Targets {
    private static final String DEFAULT_SERVER = "default";

    private final Ifl pbs;
    private final ThisServer server;
    private final Map<Kind, List<String>> active = new EnumMap<>(Kind.class);

    Targets(Ifl pbs) {
        this.pbs = pbs;
        this.server = new ThisServer(pbs);
    }

    List<String> active(Kind kind) {
        return active.getOrDefault(kind, List.of());
    }

    void activate(Kind kind, List<String> names) {
        List<String> resolved = resolve(kind, names);
        if (kind != Kind.SERVER) {
            for (Listing.Missing missing :
                    pbs.query(brief(kind).named(resolved)).missing()) {
                throw new BadDirective(
                        kind.title() + " does not exist: " + missing.name() + ".", nearest(kind, missing.name()));
            }
            active.put(kind, resolved);
        }
    }

    /**
     * The names to send. The server's is empty, no name means the active objects, and {@code @SERVER} means all there
     * are.
     */
    List<String> resolve(Kind kind, List<String> typed) {
        if (kind == Kind.SERVER) {
            typed.forEach(name -> mustBeThisServer(name.substring(name.indexOf('@') + 1)));
            return List.of("");
        }
        if (typed.isEmpty() && active(kind).isEmpty()) {
            if (kind == Kind.SCHED) {
                return List.of(Scheds.DEFAULT);
            }
            throw new BadDirective(
                    "No Active " + kind.title().charAt(0) + kind.plural().substring(1) + ", nothing done.",
                    "name the " + kind.word() + ", or write @default for all of them");
        }
        Set<String> names = new LinkedHashSet<>(typed.isEmpty() ? active(kind) : List.of());
        for (String name : typed) {
            String[] parts = name.split("@", 2);
            mustBeThisServer(parts.length == 2 ? parts[1] : "");
            names.addAll(parts[0].isEmpty() ? all(kind) : List.of(parts[0]));
        }
        return List.copyOf(names);
    }

    List<String> all(Kind kind) {
        return pbs.query(brief(kind)).orThrow().stream().map(Status::name).toList();
    }

    String nearest(Kind kind, String unknownName) {
        return Spelling.suggestion(unknownName, all(kind));
    }

    String serverName() {
        return server.name();
    }

    boolean isThisServer(String name) {
        return name.equals(DEFAULT_SERVER) || server.answersTo(name);
    }

    private void mustBeThisServer(String name) {
        if (!name.isEmpty() && !isThisServer(name)) {
            throw new BadDirective("cannot connect to server " + name, "this server is " + server.name());
        }
    }

    private static Query brief(Kind kind) {
        return Query.all(kind.objectKind).showing(kind.table().names().subList(0, 1));
    }
}
