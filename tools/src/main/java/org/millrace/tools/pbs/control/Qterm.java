package org.millrace.tools.pbs.control;

import java.util.List;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.call.Call;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.PbsCommand;
import org.millrace.tools.pbs.Syntax;
import org.millrace.tools.pbs.UsageException;

/** Stops the server. */
final class Qterm implements PbsCommand {
    private static final int FAILURE_STATUS = 2;
    private static final String OWNER = "owning_server_info";
    private static final Syntax SYNTAX = new Syntax(
            "qterm",
            "stop the server",
            "usage: qterm [-t immediate|quick] [-s] [server ...]\n       qterm --version",
            List.of(
                    Syntax.Option.flag(
                            "s", "leave no scheduler running; refused while a pbs_sched runs, which qterm cannot stop"),
                    new Syntax.Option(
                            "t",
                            "type",
                            "quick (the default) leaves jobs running; immediate requeues those that may be rerun, and deletes the rest")),
            "qterm -t quick");

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public int outageStatus() {
        return FAILURE_STATUS;
    }

    @Override
    public int run(Arguments arguments, Caller caller, Ifl pbs) {
        boolean killJobs = switch (arguments.value("t").orElse("quick")) {
            case "quick" -> false;
            case "immediate" -> true;
            default ->
                throw UsageException.illegalValue("t", "write quick to leave jobs running, or immediate to end them");
        };
        arguments.allOperands().forEach(new ThisServer(pbs)::mustBe);
        Failures failures = new Failures(SYNTAX.name(), caller);
        List<String> apart = arguments.has("s") ? schedsOutsideServers(pbs) : List.of();
        if (!apart.isEmpty()) {
            failures.add(
                    "-s cannot stop the pbs_sched of sched " + String.join(", ", apart),
                    "send it SIGTERM first, or leave -s out",
                    FAILURE_STATUS);
            return failures.exitStatus();
        }
        Pipeline pipeline = new Pipeline(pbs);
        pipeline.send(
                () -> new Call.Terminate(killJobs, killJobs),
                refusal -> failures.add(refusal.getMessage(), refusal.advice(), FAILURE_STATUS));
        pipeline.drain();
        return failures.exitStatus();
    }

    /** The others are part of a server, and stop with it. */
    private static List<String> schedsOutsideServers(Ifl pbs) {
        return pbs.query(Query.all(ObjectKind.SCHED).showing(List.of(OWNER))).orThrow().stream()
                .filter(sched -> sched.get(OWNER)
                        .filter(process -> process.endsWith(":0"))
                        .isPresent())
                .map(Status::name)
                .toList();
    }
}
