package org.millrace.tools.pbs.qmgr;

import static java.util.Objects.requireNonNull;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.millrace.ifl.call.Call;
import org.millrace.model.attribute.AttributeDef;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Verb;
import org.millrace.model.policy.Scheds;
import org.millrace.model.reservation.ReservedQueues;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ValueType;
import org.millrace.model.status.Attribute;
import org.millrace.model.status.Status;
import org.millrace.tools.pbs.status.layout.Printable;

/** Writes objects as the directives that would make them again. */
public final class Dump {
    private static final Pattern BARE = Pattern.compile("[\\w@*+./:%-]+");
    private static final String HOST_ATTRIBUTE = "Mom";
    private static final int BASE64_LINE = 76;

    private final PrintWriter out;

    Dump(PrintWriter out) {
        this.out = out;
    }

    /** The value in a form that reads back unchanged. */
    public static String quoted(String value) {
        if (BARE.matcher(value).matches()) {
            return value;
        }
        if (value.contains("\"") && !value.contains("'")) {
            return "'" + value + "'";
        }
        return '"' + value.replace("\"", "\"\"") + '"';
    }

    /** The directives that make this change. */
    public static Stream<String> directives(Call.Manage change) {
        String object = (change.kind().attributes().noun() + " " + change.name()).strip();
        Map<Boolean, List<Setting>> byBeingHost = change.settings().stream()
                .collect(
                        Collectors.partitioningBy(setting -> setting.attribute().equals(HOST_ATTRIBUTE)));
        Stream<String> settings =
                requireNonNull(byBeingHost.get(false)).stream().map(setting -> directive(object, setting));
        String host = requireNonNull(byBeingHost.get(true)).stream()
                .map(setting -> " " + HOST_ATTRIBUTE + "=" + quoted(setting.value()))
                .collect(Collectors.joining());
        return change.verb() == Verb.CREATE ? Stream.concat(Stream.of("create " + object + host), settings) : settings;
    }

    private static String directive(String object, Setting setting) {
        String target = object + " " + setting.attribute();
        return switch (setting.operation()) {
            case UNSET -> "unset " + target;
            case SET -> "set " + target + " = " + quoted(setting.value());
            case ADD -> "set " + target + " += " + quoted(setting.value());
            case REMOVE -> "set " + target + " -= " + quoted(setting.value());
        };
    }

    void heading(Kind kind) {
        comment(kind.heading);
    }

    /** @param named the attributes were asked for by name, so none is left out for being particular to this cluster */
    void objects(Kind kind, List<Status> objects, boolean named) {
        for (Status object : namedOnesFirst(objects)) {
            if (object.get(ReservedQueues.RESERVATION).isPresent()) {
                // A reservation makes its own queue.
                continue;
            }
            if (!existsAlready(kind, object.name())) {
                create(kind, object);
            }
            String set = "set " + kind.word() + " " + (kind == Kind.SERVER ? "" : object.name() + " ");
            for (Attribute attribute : object.attributes()) {
                kind.table()
                        .find(attribute.name())
                        .filter(row -> named ? !row.isReadOnly() : kind.isCopiedByPrint(row))
                        .ifPresent(row -> settings(set + attribute.name(), entries(kind, row, attribute)));
            }
            if (kind == Kind.HOOK) {
                files(object);
            }
        }
    }

    private static boolean existsAlready(Kind kind, String name) {
        return kind == Kind.SERVER
                || (kind == Kind.SCHED && name.equals(Scheds.DEFAULT))
                || (kind == Kind.RESOURCE
                        && ResourceCatalog.BUILT_IN.provisioned().containsKey(name));
    }

    private void create(Kind kind, Status object) {
        comment("Create and define " + kind.word() + " " + object.name());
        String host = object.get(HOST_ATTRIBUTE)
                .filter(name -> !name.equals(object.name()))
                .map(name -> " " + HOST_ATTRIBUTE + "=" + quoted(name))
                .orElse("");
        out.println("create " + kind.word() + " " + object.name() + host);
    }

    private void settings(String start, List<String> entries) {
        for (int i = 0; i < entries.size(); i++) {
            out.println(start + (i == 0 ? " = " : " += ") + quoted(Printable.line(entries.get(i))));
        }
    }

    private static List<String> entries(Kind kind, AttributeDef row, Attribute attribute) {
        if (row.name().equals(HOST_ATTRIBUTE) || (kind == Kind.HOOK && row.onlyWhenNamed())) {
            return List.of();
        }
        if (kind == Kind.NODE && row.name().equals("state")) {
            // The other states are what the node is doing, not what it was told.
            return List.of(attribute.value().contains("offline") ? "offline" : "free");
        }
        boolean list = row.holdsLimits() || row.type() == ValueType.STRING_ARRAY;
        return list ? ValueType.items(attribute.value()) : List.of(attribute.value());
    }

    private void files(Status hook) {
        for (HookContent content : HookContent.values()) {
            content.in(hook).ifPresent(encoded -> {
                out.println("import hook " + hook.name() + " " + content.contentType() + " base64 -");
                out.println(inLines(encoded));
            });
        }
        hook.get("config_name").ifPresent(name -> settings("set hook " + hook.name() + " config_name", List.of(name)));
    }

    static String inLines(String base64) {
        StringBuilder lines = new StringBuilder();
        for (int start = 0; start < base64.length(); start += BASE64_LINE) {
            lines.append(base64, start, Math.min(base64.length(), start + BASE64_LINE))
                    .append('\n');
        }
        return lines.toString();
    }

    private void comment(String text) {
        out.print("#\n# " + text + "\n#\n");
    }

    /** In their own order, except that each comes after the queues that it routes to or the windows that it names. */
    private static List<Status> namedOnesFirst(List<Status> objects) {
        Map<String, Status> unvisited = new HashMap<>();
        objects.forEach(object -> unvisited.put(object.name(), object));
        List<Status> ordered = new ArrayList<>();
        objects.forEach(object -> visit(object.name(), unvisited, ordered));
        return ordered;
    }

    private static void visit(String name, Map<String, Status> unvisited, List<Status> ordered) {
        Status object = unvisited.remove(name);
        if (object != null) {
            for (String list : List.of("route_destinations", "include", "exclude")) {
                for (String other : ValueType.items(object.get(list).orElse(""))) {
                    visit(other.split("@", 2)[0], unvisited, ordered);
                }
            }
            ordered.add(object);
        }
    }
}
