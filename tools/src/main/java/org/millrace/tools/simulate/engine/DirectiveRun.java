package org.millrace.tools.simulate.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.StringWriter;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.millrace.ifl.Ifl;
import org.millrace.tools.LaunchException;
import org.millrace.tools.pbs.Invocation;
import org.millrace.tools.pbs.MemoryCaller;
import org.millrace.tools.pbs.qmgr.Qmgr;

/** One run of the real {@code qmgr}, with its input and output in memory. */
final class DirectiveRun {
    private DirectiveRun() {}

    /** Returns what it printed, or fails with its complaint about the first bad directive. It closes the client. */
    static String run(Directives input, Ifl pbs, Instant now) {
        MemoryCaller caller = new MemoryCaller(
                List.of("-a"),
                Map.of(),
                "/",
                input.text().getBytes(UTF_8),
                now,
                ZoneId.systemDefault(),
                new StringWriter(),
                new StringWriter());
        if (Invocation.run(new Qmgr(), caller, () -> pbs) != 0) {
            throw new LaunchException(
                    input.source() + ":\n" + caller.complaints().toString().strip());
        }
        return caller.printed().toString();
    }
}
