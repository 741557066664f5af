package org.millrace.tools.pbs;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.millrace.tools.pbs.control.ControlCommands;
import org.millrace.tools.pbs.qmgr.Qmgr;
import org.millrace.tools.pbs.reservation.ReservationCommands;
import org.millrace.tools.pbs.running.RunningJobCommands;
import org.millrace.tools.pbs.status.StatusCommands;
import org.millrace.tools.pbs.status.Why;
import org.millrace.tools.pbs.submit.SubmitCommands;

/** Every PBS command, by name. */
public final class PbsCommands {
    private static final SortedMap<String, PbsCommand> BY_NAME = new TreeMap<>();

    static {
        Stream.of(
                        SubmitCommands.ALL,
                        StatusCommands.ALL,
                        ControlCommands.ALL,
                        ReservationCommands.ALL,
                        RunningJobCommands.ALL,
                        List.<PbsCommand>of(new Qmgr()))
                .flatMap(List::stream)
                .forEach(command -> BY_NAME.put(command.syntax().name(), command));
    }

    private PbsCommands() {}

    public static Optional<PbsCommand> named(String name) {
        return name.equals(Why.NAME) ? Optional.of(new Why()) : Optional.ofNullable(BY_NAME.get(name));
    }

    public static Collection<PbsCommand> all() {
        return Collections.unmodifiableCollection(BY_NAME.values());
    }
}
