package org.millrace.tools.why;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.http.Protocol;
import org.millrace.model.error.PbsException;
import org.millrace.model.status.Explanation;
import org.millrace.tools.LaunchException;
import org.millrace.tools.log.Moments;
import org.millrace.tools.pbs.Invocation;
import org.millrace.tools.pbs.status.Why;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "why",
        description = "Say what keeps a job from running, or kept it, and when it should start.",
        footer = {"%nExample:", "  millrace why 12"})
public final class WhyCommand implements Callable<Integer> {
    @Parameters(paramLabel = "JOB", description = "A job, an array or one subjob.")
    String job = "";

    @Option(
            names = "--at",
            paramLabel = "TIME",
            converter = Moments.class,
            description = "Answer as of then: 2030-01-31T12:00, or \"2h ago\".")
    @Nullable
    Instant at;

    @Option(names = "--json", description = "Print what the REST API gives.")
    boolean json;

    @Override
    public Integer call() {
        PrintWriter out = new PrintWriter(System.out, true, UTF_8);
        try (Ifl pbs = Ifl.connect()) {
            Explanation why = (at == null ? pbs : pbs.at(at)).why(job);
            if (json) {
                out.println(
                        Protocol.JSON.<ObjectNode>valueToTree(why).removeNulls().toPrettyString());
            } else {
                Why.print(why, out);
            }
            return 0;
        } catch (PbsException refusal) {
            System.err.println(Why.NAME + ": " + LaunchException.describe(refusal));
            return Invocation.exitStatus(refusal.error());
        }
    }
}
