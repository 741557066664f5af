package org.millrace.tools.pbs.control;

import java.util.List;
import org.millrace.tools.pbs.PbsCommand;

/** The commands that act on jobs, queues and the server. */
public final class ControlCommands {
    public static final List<PbsCommand> ALL = List.of();

    private ControlCommands() {}
}
