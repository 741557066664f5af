package org.millrace.tools.pbs.control;

import java.util.List;
import java.util.stream.Collectors;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.call.Call;
import org.millrace.model.job.JobRef;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.Invocation;
import org.millrace.tools.pbs.PbsCommand;
import org.millrace.tools.pbs.Syntax;
import org.millrace.tools.pbs.UsageException;

/** Swaps the places of two waiting jobs. */
final class Qorder implements PbsCommand {
    private static final Syntax SYNTAX = new Syntax(
            "qorder",
            "swap the places of two waiting jobs",
            "usage: qorder job_identifier job_identifier\n       qorder --version",
            List.of(),
            "qorder 12 13");

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public int run(Arguments arguments, Caller caller, Ifl pbs) {
        List<String> jobs = arguments.allOperands();
        if (jobs.size() != 2) {
            throw new UsageException("");
        }
        Failures failures = new Failures(SYNTAX.name(), caller);
        jobs.stream()
                .filter(job -> !JobRef.isWellFormed(job))
                .forEach(job -> failures.addMalformed(Failures.malformedJobId(job)));
        if (failures.exitStatus() != 0) {
            return failures.exitStatus();
        }
        Pipeline pipeline = new Pipeline(pbs);
        pipeline.send(() -> new Call.OrderJobs(jobs.get(0).strip(), jobs.get(1).strip()), refusal -> {
            String both = jobs.stream().map(new ThisServer(pbs)::fullId).collect(Collectors.joining(" or "));
            failures.add(refusal.getMessage() + " " + both, refusal.advice(), Invocation.exitStatus(refusal.error()));
        });
        pipeline.drain();
        return failures.exitStatus();
    }
}
