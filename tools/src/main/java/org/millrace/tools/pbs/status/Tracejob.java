package org.millrace.tools.pbs.status;

import static org.millrace.tools.pbs.Syntax.Option.flag;

import java.io.PrintWriter;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import org.millrace.ifl.Ifl;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.job.JobRef;
import org.millrace.model.status.TraceLine;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.PbsCommand;
import org.millrace.tools.pbs.Syntax;
import org.millrace.tools.pbs.UsageException;
import org.millrace.tools.pbs.control.Failures;
import org.millrace.tools.pbs.control.ThisServer;
import org.millrace.tools.pbs.status.layout.Printable;

/** Tells what happened to jobs, from the event log. */
final class Tracejob implements PbsCommand {
    private static final int TEXT_COLUMN = 26;
    private static final Syntax SYNTAX = new Syntax(
            "tracejob",
            "show what happened to jobs, step by step",
            "usage: tracejob [-a|s|l|m|v] [-w size] [-n days] job_identifier...\n       tracejob --version",
            List.of(
                    flag("a", "leave out accounting records (A)"),
                    flag("s", "leave out the server's steps (S)"),
                    flag("l", "leave out the scheduler's steps (L)"),
                    flag("m", "leave out the nodes' steps (M)"),
                    flag("v", "give times to the millisecond"),
                    new Syntax.Option("n", "days", "only today and the days before it, this many in all"),
                    new Syntax.Option("w", "size", "wrap lines at this column")),
            "tracejob 12");

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public int run(Arguments arguments, Caller caller, Ifl pbs) {
        if (arguments.allOperands().isEmpty()) {
            throw new UsageException("");
        }
        Predicate<TraceLine> wanted = wanted(arguments, caller);
        int width = number(arguments, "w", TEXT_COLUMN + 10).orElse(Integer.MAX_VALUE);
        DateTimeFormatter times = DateTimeFormatter.ofPattern(
                        "MM/dd/yyyy HH:mm:ss" + (arguments.has("v") ? ".SSS" : ""), Locale.US)
                .withZone(caller.zone());
        Failures failures = new Failures(SYNTAX.name(), caller);
        ThisServer server = new ThisServer(pbs);
        for (String job : arguments.allOperands()) {
            List<TraceLine> steps = trace(job, pbs, server, failures);
            if (!steps.isEmpty()) {
                caller.out().print("\nJob: " + server.fullId(job) + "\n\n");
                steps.stream().filter(wanted).forEach(step -> print(step, times, width, caller.out()));
            }
        }
        return failures.exitStatus();
    }

    private static List<TraceLine> trace(String job, Ifl pbs, ThisServer server, Failures failures) {
        if (!JobRef.isWellFormed(job)) {
            failures.addMalformed(Failures.malformedJobId(job));
            return List.of();
        }
        try {
            List<TraceLine> steps = pbs.traceJob(job.strip());
            if (steps.isEmpty()) {
                throw PbsError.UNKNOWN_JOB.exception();
            }
            return steps;
        } catch (PbsException refusal) {
            if (refusal.error().isOutage()) {
                throw refusal;
            }
            String cause = refusal.error() == PbsError.UNKNOWN_JOB ? "Couldn't find Job Id" : refusal.getMessage();
            failures.add(refusal.error(), cause + " " + server.fullId(job));
            return List.of();
        }
    }

    private static Predicate<TraceLine> wanted(Arguments arguments, Caller caller) {
        LocalDate today = LocalDate.ofInstant(caller.now(), caller.zone());
        Instant since = number(arguments, "n", 1)
                .map(days ->
                        today.minusDays(days - 1).atStartOfDay(caller.zone()).toInstant())
                .orElse(Instant.MIN);
        return step ->
                !step.at().isBefore(since) && !arguments.has(step.source().toLowerCase(Locale.ROOT));
    }

    private static Optional<Integer> number(Arguments arguments, String option, int least) {
        return arguments.value(option).map(text -> {
            if (!text.matches("\\d{1,6}") || Integer.parseInt(text) < least) {
                throw UsageException.illegalValue(option, "write a whole number, " + least + " or more");
            }
            return Integer.parseInt(text);
        });
    }

    private static void print(TraceLine step, DateTimeFormatter times, int width, PrintWriter out) {
        String start = times.format(step.at()) + "  " + step.source() + "    ";
        String text = Printable.line(step.text());
        int room = width - start.length();
        while (text.length() > room) {
            int blank = text.lastIndexOf(' ', room);
            int end = blank > 0 ? blank : room;
            out.println(start + text.substring(0, end));
            text = text.substring(end).stripLeading();
            start = " ".repeat(start.length());
        }
        out.println(start + text);
    }
}
