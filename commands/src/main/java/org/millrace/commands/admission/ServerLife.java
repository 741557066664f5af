package org.millrace.commands.admission;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.millrace.model.access.Identity;
import org.millrace.model.access.Role;
import org.millrace.model.attribute.Allowed;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;
import org.millrace.owner.Step;
import org.millrace.schemas.admission.AdmissionCommand.Initialize;
import org.millrace.schemas.admission.AdmissionCommand.Terminate;
import org.millrace.schemas.admission.AdmissionEvent.TerminationRequested;
import org.millrace.schemas.envelope.Answer;

/** What admission does when a server starts, and when the cluster is asked to stop. */
final class ServerLife {
    private static final String FIRST_QUEUE = "workq";
    private static final Pattern SERVER_NAME = Pattern.compile("\\w[\\w.-]{0,254}");

    private ServerLife() {}

    static void initialize(Initialize command, Step step) {
        Identity account = step.caller();
        if (step.config().isInitialized()) {
            ConfigObject server = inZone(withAccount(step.config().server(), account), command.timeZone());
            if (!server.equals(step.config().server())) {
                step.configure(List.of(server), List.of());
            }
        } else {
            ConfigObject server = withAccount(newServer(command.serverName(), account.host()), account);
            step.configure(List.of(inZone(server, command.timeZone()), firstQueue()), List.of());
        }
        step.answer(Answer.of(step.config().serverName()));
    }

    static void terminate(Terminate command, Step step) {
        step.require(Role.MANAGER);
        step.emit(new TerminationRequested(command.killJobs()));
    }

    private static ConfigObject newServer(String name, String host) {
        if (!SERVER_NAME.matcher(name).matches()) {
            throw PbsError.INVALID_NAME
                    .about(Allowed.quoted(name))
                    .advising("a server's name has letters, digits, dots, dashes and underscores");
        }
        SortedMap<String, String> attributes = AttributeTable.SERVER.defaults();
        attributes.put("server_host", host);
        attributes.put("default_queue", FIRST_QUEUE);
        attributes.put("resources_default.ncpus", "1");
        attributes.put("default_chunk.ncpus", "1");
        return new ConfigObject(ObjectKind.SERVER, name, 0, attributes);
    }

    private static ConfigObject inZone(ConfigObject server, @Nullable String zone) {
        SortedMap<String, String> attributes = new TreeMap<>(server.attributes());
        if (zone != null) {
            attributes.put("server_timezone", zone);
        }
        return server.with(attributes);
    }

    private static ConfigObject firstQueue() {
        Map<String, String> attributes = Map.of("queue_type", "Execution", "enabled", "True", "started", "True");
        return new ConfigObject(ObjectKind.QUEUE, FIRST_QUEUE, 0, new TreeMap<>(attributes));
    }

    /** The account comes before root, as the first of all is the one whose rights the cluster has. */
    private static ConfigObject withAccount(ConfigObject server, Identity account) {
        Set<String> accounts = new LinkedHashSet<>(server.list("server_accounts"));
        accounts.add(account.toString());
        accounts.add("root@" + account.host());
        SortedMap<String, String> attributes = new TreeMap<>(server.attributes());
        attributes.put("server_accounts", String.join(",", accounts));
        return server.with(attributes);
    }
}
