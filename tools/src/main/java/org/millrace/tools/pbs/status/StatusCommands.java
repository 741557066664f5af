package org.millrace.tools.pbs.status;

import java.util.List;
import org.millrace.tools.pbs.PbsCommand;
import org.millrace.tools.pbs.status.node.Pbsnodes;

/** The commands that show things. */
public final class StatusCommands {
    public static final List<PbsCommand> ALL = List.of(new Qstat(), new Qselect(), new Pbsnodes(), new Tracejob());

    private StatusCommands() {}
}
