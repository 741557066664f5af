package org.millrace.tools.pbs.control;

import java.util.List;
import java.util.stream.Stream;
import org.millrace.tools.pbs.PbsCommand;

/** The commands that act on jobs, queues and the server. */
public final class ControlCommands {
    public static final List<PbsCommand> ALL = Stream.concat(
                    Stream.of(
                            new Qdel(),
                            HoldCommand.QHOLD,
                            HoldCommand.QRLS,
                            new Qmove(),
                            new Qorder(),
                            new Qsig(),
                            new Qrerun(),
                            new Qrun(),
                            new Qmsg(),
                            new ReleaseNodes(),
                            new Pbsfs(),
                            new Qterm()),
                    QueueSwitch.ALL.stream())
            .toList();

    private ControlCommands() {}
}
