package org.millrace.tools.pbs.control;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.call.Call;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.status.Status;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.Syntax;
import org.millrace.tools.pbs.UsageException;

/** Starts jobs now, whatever their place in the queue. */
final class Qrun extends JobsCommand {
    private static final int FAILURE_STATUS = 2;
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(100);
    private static final String RUNNING_SUBSTATE = "42";
    private static final Syntax SYNTAX = new Syntax(
            "qrun",
            "start jobs now",
            "usage: qrun [-a] [-H vnode_specification] [--alternative N] job_identifier...\n       qrun --version",
            List.of(
                    Syntax.Option.flag("a", "do not wait, for up to 10 seconds, for the node to launch the job"),
                    new Syntax.Option("H", "vnodes", "where to run: (n1:ncpus=2)+(n2:ncpus=2), or (n1)+(n2)"),
                    new Syntax.Option(
                            "alternative",
                            "N",
                            "run this alternative; else the first that fits, or with -H the first")),
            "qrun 12\nqrun -H '(n3:ncpus=2:mem=1gb)' 13");

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    Function<String, Call> calls(Arguments arguments) {
        Optional<String> vnodes = arguments.value("H").map(Qrun::inParentheses);
        Optional<Integer> alternative = arguments.value("alternative").map(Qrun::number);
        return job -> new Call.RunJob(job, vnodes.orElse(null), alternative.orElse(null));
    }

    @Override
    void followUp(List<String> jobs, Arguments arguments, Caller caller, Ifl pbs) {
        if (!arguments.has("a")) {
            Instant deadline = caller.now().plus(LONGEST_WAIT);
            jobs.forEach(job -> awaitLaunch(job, deadline, caller, pbs));
        }
    }

    /** Provisioning, staging and hooks can take long. The start is stored either way, so giving up is no failure. */
    private static void awaitLaunch(String job, Instant deadline, Caller caller, Ifl pbs) {
        Duration pause = Duration.ZERO;
        try {
            while (caller.now().isBefore(deadline) && isLaunching(pbs.awaitJob(job, "F", pause))) {
                pause = BETWEEN_LOOKS;
            }
        } catch (PbsException gone) {
            if (gone.error().isOutage()) {
                throw gone;
            }
        }
    }

    private static boolean isLaunching(Status job) {
        return job.get("substate").equals(Optional.of(RUNNING_SUBSTATE))
                && job.get("session_id").isEmpty();
    }

    private static int number(String typed) {
        if (!typed.matches("\\d{1,9}")) {
            throw new UsageException("illegal --alternative value", "give its number, as in Alternative_List");
        }
        return Integer.parseInt(typed);
    }

    @Override
    int exitStatus(PbsError refusal) {
        return FAILURE_STATUS;
    }

    @Override
    public int outageStatus() {
        return FAILURE_STATUS;
    }

    private static String inParentheses(String typed) {
        String vnodes = typed.strip();
        if (vnodes.isEmpty() || vnodes.equals("-")) {
            throw UsageException.illegalValue("H", "name the vnodes, or leave -H out for the scheduler to choose");
        }
        return vnodes.contains("(") ? vnodes : "(" + vnodes.replace("+", ")+(") + ")";
    }
}
