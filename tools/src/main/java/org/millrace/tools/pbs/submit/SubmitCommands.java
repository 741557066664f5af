package org.millrace.tools.pbs.submit;

import java.util.List;
import org.millrace.tools.pbs.PbsCommand;

/** The commands that describe a job. */
public final class SubmitCommands {
    public static final List<PbsCommand> ALL = List.of(new Qsub(), new Qalter());

    private SubmitCommands() {}
}
