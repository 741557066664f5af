package org.millrace.tools.pbs.status;

import java.util.List;
import org.millrace.tools.pbs.PbsCommand;

/** The commands that show things. */
public final class StatusCommands {
    public static final List<PbsCommand> ALL = List.of();

    private StatusCommands() {}
}
