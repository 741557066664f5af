package org.millrace.tools.pbs.control;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.call.Call;
import org.millrace.model.error.PbsError;
import org.millrace.model.job.JobRef;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.Invocation;
import org.millrace.tools.pbs.PbsCommand;
import org.millrace.tools.pbs.UsageException;

/** A command that makes one call for each job it is given, and reports the refusals in the order of its operands. */
abstract class JobsCommand implements PbsCommand {
    /** Reads the options, and gives the call to make for a job id. */
    abstract Function<String, Call> calls(Arguments arguments);

    List<String> jobs(Arguments arguments, Caller caller) {
        return arguments.allOperands();
    }

    int exitStatus(PbsError refusal) {
        return Invocation.exitStatus(refusal);
    }

    /** What is left to do for the jobs whose calls were granted. */
    void followUp(List<String> jobs, Arguments arguments, Caller caller, Ifl pbs) {}

    @Override
    public final int run(Arguments arguments, Caller caller, Ifl pbs) {
        List<String> jobs = jobs(arguments, caller);
        if (jobs.isEmpty()) {
            throw new UsageException("");
        }
        Function<String, Call> calls = calls(arguments);
        Failures failures = new Failures(syntax().name(), caller);
        ThisServer server = new ThisServer(pbs);
        Pipeline pipeline = new Pipeline(pbs);
        Set<String> refused = new HashSet<>();
        for (String job : jobs) {
            pipeline.send(() -> calls.apply(wellFormed(job)), refusal -> {
                refused.add(job);
                if (JobRef.isWellFormed(job)) {
                    String message = refusal.getMessage() + " " + server.fullId(job);
                    failures.add(message, refusal.advice(), exitStatus(refusal.error()));
                } else {
                    failures.addMalformed(refusal.getMessage());
                }
            });
        }
        pipeline.drain();
        followUp(
                jobs.stream()
                        .filter(job -> !refused.contains(job))
                        .map(String::strip)
                        .toList(),
                arguments,
                caller,
                pbs);
        return failures.exitStatus();
    }

    /** The operands but for the first, which says what to do with them. */
    static List<String> afterFirst(Arguments arguments) {
        return arguments.allOperands().stream().skip(1).toList();
    }

    private static String wellFormed(String job) {
        if (!JobRef.isWellFormed(job)) {
            throw PbsError.INVALID_REQUEST.saying(Failures.malformedJobId(job));
        }
        return job.strip();
    }
}
