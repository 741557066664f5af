package org.millrace.commands.admission.manage;

import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.millrace.commands.admission.policy.SettingChecks;
import org.millrace.model.access.Role;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.config.AttributeEditor;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Verb;
import org.millrace.model.error.PbsError;
import org.millrace.model.partition.PartitionNames;
import org.millrace.model.policy.Scheds;
import org.millrace.schemas.admission.AdmissionCommand.Manage;

/** Plans the creation, change or deletion of a sched. */
final class SchedChanges {
    /** As in PBS. */
    private static final int NAME_LENGTH = 15;

    private static final String PARTITION = "partition";

    private final Config config;

    SchedChanges(Config config) {
        this.config = config;
    }

    Change plan(Manage command, Role role) {
        if (command.verb() == Verb.CREATE) {
            return edit(create(command.name()), command.settings(), role);
        }
        ConfigObject sched = Scheds.require(config, command.name().isEmpty() ? Scheds.DEFAULT : command.name());
        if (command.verb() == Verb.SET) {
            return edit(sched, command.settings(), role);
        }
        if (isDefault(sched)) {
            throw PbsError.SCHED_NOT_DELETABLE.exception();
        }
        return Change.removing(sched);
    }

    private ConfigObject create(String name) {
        if (Scheds.find(config, name).isPresent()) {
            throw PbsError.SCHED_EXISTS.exception();
        }
        if (name.length() > NAME_LENGTH) {
            throw PbsError.SCHED_NAME_TOO_LONG.exception().advising("use at most " + NAME_LENGTH + " characters");
        }
        return NewObjects.start(ObjectKind.SCHED, name, config);
    }

    private Change edit(ConfigObject before, List<Setting> typed, Role role) {
        if (!role.includes(Role.MANAGER)) {
            throw PbsError.UNAUTHORIZED.exception();
        }
        SettingChecks.requireSupported(typed);
        if (isDefault(before) && typed.stream().anyMatch(setting -> sets(setting, PARTITION))) {
            throw PbsError.NOT_ON_DEFAULT_SCHED.exception();
        }
        List<Setting> settings =
                typed.stream().filter(setting -> !sets(setting, "sched_host")).toList();
        SortedMap<String, String> attributes =
                new AttributeEditor(ObjectKind.SCHED, role, config.resources()).edit(before.attributes(), settings);
        attributes.remove(PARTITION, "None");

        ConfigObject sched = before.with(attributes);
        sched.text(PARTITION).ifPresent(PartitionNames::require);
        requireOwn(sched, PARTITION, PbsError.PARTITION_TAKEN, UnaryOperator.identity());
        requireOwn(sched, "sched_log", PbsError.SCHED_LOG_TAKEN, SchedChanges::plainPath);
        requireOwn(sched, "sched_priv", PbsError.SCHED_PRIV_TAKEN, SchedChanges::plainPath);
        return isDefault(sched) ? sharedWithServer(sched) : Change.to(sched);
    }

    private Change sharedWithServer(ConfigObject sched) {
        SortedMap<String, String> own = new TreeMap<>(sched.attributes());
        SortedMap<String, String> server = new TreeMap<>(config.server().attributes());
        for (String alias : Scheds.ALIASES) {
            server.compute(alias, (name, old) -> own.remove(name));
        }
        AttributeTable.SERVER.fillDefaults(server);
        return Change.to(sched.with(own)).alsoTo(config.server().with(server));
    }

    private void requireOwn(ConfigObject sched, String attribute, PbsError taken, UnaryOperator<String> plain) {
        Optional<String> wanted = sched.text(attribute).map(plain);
        for (ConfigObject other : Scheds.all(config)) {
            if (wanted.isPresent()
                    && !other.name().equals(sched.name())
                    && wanted.equals(other.text(attribute).map(plain))) {
                throw taken.exception();
            }
        }
    }

    private static String plainPath(String path) {
        return (path + "/").replaceAll("/[/]*+(\\./+)*+", "/");
    }

    private static boolean sets(Setting setting, String attribute) {
        return setting.attribute().equalsIgnoreCase(attribute);
    }

    private static boolean isDefault(ConfigObject sched) {
        return sched.name().equals(Scheds.DEFAULT);
    }
}
