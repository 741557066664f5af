package org.millrace.tools.pbs;

import java.util.List;
import org.millrace.ifl.Ifl;

/** One PBS command. Instances keep no state, since a server runs many calls at once. */
public interface PbsCommand {
    Syntax syntax();

    default Arguments parse(List<String> words) {
        return Arguments.parse(syntax(), words);
    }

    /**
     * Returns the exit status. A {@code UsageException} or {@code PbsException} that escapes is reported in the usual
     * way.
     */
    int run(Arguments arguments, Caller caller, Ifl pbs);

    /** The exit status when no server answers. */
    default int outageStatus() {
        return 1;
    }
}
