package org.millrace.model.attribute;

import static org.millrace.model.access.Role.MANAGER;
import static org.millrace.model.attribute.Declaration.flag;
import static org.millrace.model.attribute.Declaration.list;
import static org.millrace.model.attribute.Declaration.number;
import static org.millrace.model.attribute.Declaration.text;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.millrace.model.config.HookEvent;

final class HookAttributes {
    /** PBS shows a hook's booleans in lower case, unlike all others. */
    private static final Allowed LOWER_CASE =
            new Allowed("true or false", Allowed.USUAL_LENGTH, value -> Optional.of(value.toLowerCase(Locale.ROOT)));

    private static final Allowed EVENTS = Allowed.listOf("a list from " + words(", "), words("|"));
    private static final Allowed SECONDS = Allowed.between(1, Integer.MAX_VALUE);

    static final List<AttributeDef> ALL = List.of(
            forManagers(text("type"))
                    .byDefault("site")
                    .taking(Allowed.oneOf("site"))
                    .means("Always `site`."),
            forManagers(flag("enabled")).byDefault("true").taking(LOWER_CASE).means("Whether it runs."),
            forManagers(list("event")).taking(EVENTS).means("When it runs."),
            forManagers(text("user"))
                    .byDefault("pbsadmin")
                    .taking(Allowed.oneOf("pbsadmin"))
                    .means("It runs as the server's account, or on a node as the agent's."),
            forManagers(number("alarm"))
                    .byDefault("30")
                    .taking(SECONDS)
                    .means("Seconds after which it is stopped and its request fails."),
            forManagers(number("order"))
                    .byDefault("1")
                    .taking(Allowed.between(1, 1000))
                    .means("Hooks of one event run from the lowest order up."),
            forManagers(number("freq"))
                    .taking(SECONDS)
                    .means("Seconds between runs of a periodic or exechost_periodic hook; 120 when the event is set."),
            forManagers(list("provision_resources"))
                    .taking(Allowed.listOf("a list of provisioning resources, or *", "\\*|[A-Za-z][\\w-]*"))
                    .means("What a provision hook changes; `aoe` when the event is set."),
            forManagers(flag("debug"))
                    .byDefault("false")
                    .taking(LOWER_CASE)
                    .means("Whether its input and output are logged."),
            forManagers(list("fail_action"))
                    .byDefault("none")
                    .taking(Allowed.listOf(
                            "none, or a list from offline_vnodes, clear_vnodes_upon_recovery and scheduler_restart_cycle",
                            "none|offline_vnodes|clear_vnodes_upon_recovery|scheduler_restart_cycle"))
                    .means("What follows when a hook on a node fails, or recovers."),
            forManagers(text("script"))
                    .onlyWhenNamed()
                    .taking(Allowed.base64(192))
                    .means("Its code, which `import hook` sets."),
            forManagers(text("script_type"))
                    .onlyWhenNamed()
                    .taking(Allowed.oneOf("python", "executable"))
                    .means("How its code is run."),
            forManagers(text("config"))
                    .onlyWhenNamed()
                    .taking(Allowed.base64(64))
                    .means("Its configuration file, which `import hook` sets."),
            forManagers(text("config_name"))
                    .onlyWhenNamed()
                    .taking(Allowed.matching("a file name with no folder", "(?!\\.\\.?$)[^/]{1,255}"))
                    .means("The name of that file, whose suffix tells its format."));

    private HookAttributes() {}

    private static String words(String between) {
        return Stream.of(HookEvent.values()).map(HookEvent::word).collect(Collectors.joining(between));
    }

    private static Declaration forManagers(Declaration attribute) {
        return attribute.readBy(MANAGER).setBy(MANAGER);
    }
}
