package org.millrace.tools.pbs.reservation;

import java.util.List;
import org.millrace.tools.pbs.PbsCommand;

/** The commands for reservations. */
public final class ReservationCommands {
    public static final List<PbsCommand> ALL = List.of(new Rsub(), new Rstat(), new Ralter(), new Rdel());

    private ReservationCommands() {}
}
