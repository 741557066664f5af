package org.millrace.server.schedlog;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Optional;
import org.millrace.ifl.call.Call;
import org.millrace.model.access.Identity;
import org.millrace.model.access.Role;
import org.millrace.model.attribute.Allowed;
import org.millrace.model.config.Config;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.error.PbsError;
import org.millrace.model.policy.Scheds;
import org.millrace.model.resource.ValueType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What turning scheduling on needs of this machine, which admission cannot look at. */
public final class SchedSwitches {
    private static final Logger LOG = LoggerFactory.getLogger(SchedSwitches.class);

    private SchedSwitches() {}

    /** Refuses {@code scheduling=True} for a sched whose log cannot be written. Admission judges all the rest. */
    public static void check(Call call, Identity caller, Config config) {
        if (call instanceof Call.ManageAll all) {
            all.changes().forEach(change -> check(change, caller, config));
        } else if (call instanceof Call.Manage change) {
            Role role = config.roleOf(caller);
            if (change.kind() == ObjectKind.SCHED && role.includes(Role.MANAGER)) {
                String name = change.name().isEmpty() ? Scheds.DEFAULT : change.name();
                requireLog(change, given(change, "sched_log").or(() -> logOf(name, config)));
            } else if (change.kind() == ObjectKind.SERVER && role.includes(Role.OPERATOR)) {
                Scheds.ALIASES.stream()
                        .filter(alias -> given(change, alias).isPresent())
                        .forEach(alias -> LOG.info("The server's {} stands for that of sched default", alias));
                requireLog(change, logOf(Scheds.DEFAULT, config));
            }
        }
    }

    private static void requireLog(Call.Manage change, Optional<String> folder) {
        boolean turningOn = given(change, "scheduling")
                .flatMap(ValueType.BOOLEAN::canonical)
                .equals(Optional.of("True"));
        if (turningOn && folder.filter(path -> path.startsWith("/")).isPresent()) {
            try {
                SchedLogs.append(Path.of(folder.get()), LocalDate.now(ZoneId.systemDefault()), "");
            } catch (IOException | InvalidPathException failure) {
                throw PbsError.SCHED_LOG_UNUSABLE
                        .exception()
                        .advising("the server cannot write in " + Allowed.quoted(folder.get())
                                + "; set sched_log to a folder that it can, or unset it");
            }
        }
    }

    private static Optional<String> logOf(String sched, Config config) {
        return Scheds.find(config, sched).flatMap(found -> found.text("sched_log"));
    }

    private static Optional<String> given(Call.Manage change, String attribute) {
        return change.settings().stream()
                .filter(setting -> setting.attribute().equalsIgnoreCase(attribute))
                .map(Setting::value)
                .reduce((earlier, later) -> later);
    }
}
