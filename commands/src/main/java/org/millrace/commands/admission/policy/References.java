package org.millrace.commands.admission.policy;

import java.util.List;
import java.util.Locale;
import org.millrace.model.attribute.Allowed;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;
import org.millrace.model.resource.ValueType;

/** The names that objects give of policies and time windows. Each must exist for as long as it is given. */
public final class References {
    private static final List<Link> LINKS = List.of(
            new Link(ObjectKind.QUEUE, "time_window", ObjectKind.TIME_WINDOW),
            new Link(ObjectKind.POLICY, "time_window", ObjectKind.TIME_WINDOW),
            new Link(ObjectKind.POLICY, "dedicated_time", ObjectKind.TIME_WINDOW),
            new Link(ObjectKind.SCHED, "dedicated_time", ObjectKind.TIME_WINDOW),
            new Link(ObjectKind.SCHED, "policy", ObjectKind.POLICY),
            new Link(ObjectKind.TIME_WINDOW, "include", ObjectKind.TIME_WINDOW),
            new Link(ObjectKind.TIME_WINDOW, "exclude", ObjectKind.TIME_WINDOW));

    private record Link(ObjectKind from, String attribute, ObjectKind to) {
        List<String> namesIn(ConfigObject object) {
            String value = object.attributes().get(attribute);
            if (object.kind() != from || value == null) {
                return List.of();
            }
            boolean isList = from.attributes().require(attribute).type() == ValueType.STRING_ARRAY;
            return isList ? ValueType.items(value) : List.of(value);
        }
    }

    private References() {}

    /** A policy or window, or a refusal that suggests the nearest. */
    public static ConfigObject require(Config config, ObjectKind kind, String name) {
        return config.find(kind, name).orElseThrow(() -> {
            PbsError error = kind == ObjectKind.POLICY ? PbsError.UNKNOWN_POLICY : PbsError.UNKNOWN_TIME_WINDOW;
            String nearest = config.nearest(kind, name);
            return error.exception()
                    .advising("there is no " + kind.attributes().noun() + " " + Allowed.quoted(name)
                            + (nearest.isEmpty() ? "" : "; " + nearest));
        });
    }

    public static void requireKnown(ConfigObject object, Config config) {
        for (Link link : LINKS) {
            for (String name : link.namesIn(object)) {
                refuseInlineForms(object, link, name);
                require(config, link.to(), name);
            }
        }
    }

    public static void requireUnused(ConfigObject unwanted, Config config) {
        for (Link link : LINKS) {
            for (ConfigObject user : config.all(link.from())) {
                if (link.to() == unwanted.kind() && link.namesIn(user).contains(unwanted.name())) {
                    throw PbsError.OBJECT_BUSY
                            .exception()
                            .advising("it is the " + link.attribute() + " of " + user.title());
                }
            }
        }
    }

    public static boolean looksLikeRule(String name) {
        String upper = name.toUpperCase(Locale.ROOT);
        return upper.startsWith("RRULE:") || upper.contains("FREQ=");
    }

    private static void refuseInlineForms(ConfigObject object, Link link, String name) {
        String set = "set " + object.title() + " " + link.attribute();
        if (link.to() == ObjectKind.TIME_WINDOW && looksLikeRule(name)) {
            throw PbsError.BAD_VALUE
                    .about(link.attribute())
                    .advising("a rule belongs on a window: create time_window NAME rrule=\""
                            + object.attributes().get(link.attribute()) + "\", then " + set + "=NAME");
        }
        if (link.to() == ObjectKind.POLICY && name.contains(":")) {
            String policy = name.substring(name.indexOf(':') + 1);
            throw PbsError.BAD_VALUE
                    .about(link.attribute())
                    .advising("a policy has its own times: create time_window WINDOW rrule=RULE, then set policy "
                            + policy + " time_window=WINDOW, then " + set + "=" + policy);
        }
    }
}
