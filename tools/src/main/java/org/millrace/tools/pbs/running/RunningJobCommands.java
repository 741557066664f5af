package org.millrace.tools.pbs.running;

import java.util.List;
import org.millrace.tools.pbs.PbsCommand;

/** The commands that reach into a running job. */
public final class RunningJobCommands {
    public static final List<PbsCommand> ALL = List.of(new Qpeek(), new Pbsdsh(), new Tmrsh());

    private RunningJobCommands() {}
}
