package org.millrace.commands.admission.manage;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedMap;
import org.millrace.model.access.Role;
import org.millrace.model.attribute.Allowed;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.config.AttributeEditor;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Verb;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.Spelling;
import org.millrace.model.preemption.ReleaseList;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ValueType;
import org.millrace.schemas.admission.AdmissionCommand.Manage;

/** Plans a change to the server's attributes. One that is unset goes back to its default, if it has one. */
final class ServerChanges {
    private static final Set<String> ROLE_LISTS = Set.of("managers", "operators");

    /** Whoever sets one of these can run programs as root. */
    private static final Set<String> FOR_SERVER_ACCOUNTS = Set.of("acl_roots", "mailer");

    private ServerChanges() {}

    static void requireNoneForServerAccounts(List<Setting> settings) {
        for (Setting setting : settings) {
            String name = setting.attribute().toLowerCase(Locale.ROOT);
            if (FOR_SERVER_ACCOUNTS.contains(name)) {
                throw PbsError.UNAUTHORIZED.exception().advising("only the server's own accounts may change " + name);
            }
        }
    }

    static Change plan(Manage command, Role role, Config config) {
        if (command.verb() != Verb.SET) {
            throw PbsError.INVALID_REQUEST.exception().advising("the server is neither created nor deleted");
        }
        if (!command.name().isEmpty() && !command.name().equals("default") && !config.isThisServer(command.name())) {
            throw PbsError.INVALID_NAME
                    .about(Allowed.quoted(command.name()))
                    .advising("this server is " + config.serverName());
        }
        command.settings().forEach(ServerChanges::requireHosts);
        List<Setting> settings =
                command.settings().stream().map(ServerChanges::byUsualName).toList();
        SortedMap<String, String> attributes = new AttributeEditor(ObjectKind.SERVER, role, config.resources())
                .edit(config.server().attributes(), settings);
        settings.forEach(setting -> requireKnownResources(setting, config.resources()));
        AttributeTable.SERVER.fillDefaults(attributes);

        ConfigObject server = config.server().with(attributes);
        server.text("default_queue").ifPresent(config::requireQueue);
        ResourceSettings.requireUsable(server, server, config.resources());
        return Change.to(server);
    }

    private static Setting byUsualName(Setting setting) {
        return setting.attribute().equalsIgnoreCase(ReleaseList.SYNONYM)
                ? new Setting(ReleaseList.ATTRIBUTE, setting.operation(), setting.value())
                : setting;
    }

    private static void requireKnownResources(Setting setting, ResourceCatalog catalog) {
        if (setting.attribute().equalsIgnoreCase(ReleaseList.ATTRIBUTE)) {
            for (String name : ValueType.items(setting.value())) {
                if (catalog.find(name).isEmpty()) {
                    String nearest = Spelling.suggestion(name, catalog.names());
                    throw PbsError.UNKNOWN_RESOURCE
                            .exception()
                            .advising("there is no resource " + Allowed.quoted(name)
                                    + (nearest.isEmpty() ? "" : "; " + nearest));
                }
            }
        }
    }

    private static void requireHosts(Setting setting) {
        if (ROLE_LISTS.contains(setting.attribute().toLowerCase(Locale.ROOT))) {
            for (String entry : ValueType.items(setting.value())) {
                if (!entry.contains("@") || entry.endsWith("@")) {
                    throw PbsError.BAD_HOST
                            .exception()
                            .advising(Allowed.quoted(entry) + " has no host; write USER@HOST or USER@*");
                }
            }
        }
    }
}
