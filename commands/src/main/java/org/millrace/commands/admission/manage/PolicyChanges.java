package org.millrace.commands.admission.manage;

import java.util.SortedMap;
import org.millrace.commands.admission.policy.References;
import org.millrace.commands.admission.policy.SettingChecks;
import org.millrace.commands.admission.policy.WindowNesting;
import org.millrace.model.access.Role;
import org.millrace.model.attribute.Allowed;
import org.millrace.model.calendar.TimeWindows;
import org.millrace.model.config.AttributeEditor;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Verb;
import org.millrace.model.error.PbsError;
import org.millrace.schemas.admission.AdmissionCommand.Manage;

/** Plans the creation, change or deletion of a policy or a time window. */
final class PolicyChanges {
    private PolicyChanges() {}

    static Change plan(Manage command, Role role, Config config) {
        SettingChecks.requireSupported(command.settings());
        ConfigObject before = command.verb() == Verb.CREATE
                ? create(command.kind(), command.name(), config)
                : References.require(config, command.kind(), command.name());
        if (command.verb() == Verb.DELETE) {
            References.requireUnused(before, config);
            return Change.removing(before);
        }
        SortedMap<String, String> attributes = new AttributeEditor(command.kind(), role, config.resources())
                .edit(before.attributes(), command.settings());
        if (command.kind() == ObjectKind.POLICY) {
            return Change.to(before.with(attributes));
        }
        attributes.putIfAbsent(
                "timezone", config.server().text("server_timezone").orElse("UTC"));
        ConfigObject window = before.with(attributes);
        TimeWindows.recurrenceOf(window);
        WindowNesting.requireSound(window, config);
        return Change.to(window);
    }

    private static ConfigObject create(ObjectKind kind, String name, Config config) {
        if (kind == ObjectKind.TIME_WINDOW && References.looksLikeRule(name)) {
            throw PbsError.BAD_VALUE
                    .about(Allowed.quoted(name))
                    .advising("a window needs a name: create time_window NAME rrule=\"RULE\"");
        }
        config.find(kind, name).ifPresent(existing -> {
            throw PbsError.DUPLICATE_IN_LIST.exception().advising("there is already a " + existing.title());
        });
        return NewObjects.start(kind, name, config);
    }
}
