package org.millrace.tools.pbs.submit;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Submission;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsException;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.PbsCommand;
import org.millrace.tools.pbs.RawTerminal;
import org.millrace.tools.pbs.Syntax;
import org.millrace.tools.pbs.Syntax.Option;
import org.millrace.tools.pbs.UsageException;
import org.millrace.tools.pbs.submit.text.Notes;
import org.millrace.tools.pbs.submit.text.OptionWords;
import org.millrace.tools.pbs.submit.text.Refusal;

/** Submits a job. */
final class Qsub implements PbsCommand {
    private static final String DEFAULT_ARGUMENTS = "default_qsub_arguments";
    private static final Duration CALLER_CHECK_INTERVAL = Duration.ofSeconds(5);
    private static final int DID_NOT_END_ITSELF = 3;
    private static final String DELETED_SUBSTATE = "91";

    private static final Syntax SYNTAX = new Syntax(
            "qsub",
            "submit a job. The script's #PBS lines take the same options.",
            """
            usage: qsub [-a date_time] [-A account_string] [-c n]
            \t[-C directive_prefix] [-d path] [-e path] [-f ] [-F arguments] [-h ] [-I] [-j oe|eo] [-J X-Y[:Z][%N]]
            \t[-k keep] [-l resource_list] [-m mail_options] [-M user_list]
            \t[-N jobname] [-o path] [-p priority] [-P project] [-q queue] [-r y|n]
            \t[-R o|e|oe] [-S path] [-u user_list] [-W otherattributes=value...]
            \t[-v variable_list] [-V ] [-z] [--dry-run] [--OR -l resource_list]... [--ALL -l resource_list]
            \t[script | -- command [arg1 ...]]
                   qsub --version
            """,
            SharedOptions.and(
                    new Option("C", "PREFIX", "what starts a directive, in place of #PBS or $PBS_DPREFIX"),
                    new Option("d", "DIR", "start in this folder, not the home folder"),
                    Option.flag("f", "stay in the foreground, as qsub always does"),
                    new Option("F", "ARGUMENTS", "arguments for the script"),
                    Option.flag("h", "hold the job until qrls"),
                    Option.flag("I", "run a shell, or the command after --, on this terminal"),
                    new Option("J", "X-Y[:Z][%N]", "an array, with at most N subjobs running; also 1,3,7-9"),
                    new Option("q", "QUEUE[@SERVER]", "the queue"),
                    new Option("t", "X-Y[:Z][%N]", "the same as -J"),
                    new Option("v", "NAME[=VALUE],...", "set variables, or pass them on"),
                    Option.flag("V", "pass on the whole environment"),
                    new Option("w", "DIR", "the same as -d"),
                    Option.flag("X", "refused: X11 is not forwarded"),
                    Option.flag("z", "do not print the job's id"),
                    Option.flag("dry-run", "check the job and say when and where it would start; submit nothing")),
            """
            qsub -N fit -l select=1:ncpus=4:mem=8gb -l walltime=2:00:00 fit.sh
            qsub -- /bin/sleep 30
            qsub -I -l ncpus=4,walltime=30:00
            # This or that: only the first that can start runs, with its number in $PBS_ALTERNATIVE.
            qsub -l select=1:ngpus=1,walltime=1:00:00 --OR -l select=4:ncpus=16,walltime=6:00:00 fit.sh
            # Settle for the second only after half an hour.
            qsub -l ncpus=16 --OR -l ncpus=4,alt_wait=30:00 --ALL -l walltime=8:00:00 fit.sh
            # In select, || means or, and == != < <= > >= test a node's properties. A shell needs the quotes.
            qsub -l 'select=2:ncpus=8:gen>=3||4:ncpus=4' -l 'job_wide=walltime=600||walltime=900' fit.sh
            # The list as JSON, or from a file with jsonselect=@FILE.
            qsub -l 'jsonselect=[{"ngpus":1},{"count":4,"ncpus":16}]' fit.sh
            """);

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public Arguments parse(List<String> words) {
        return parse(words, new Notes());
    }

    private static Arguments parse(List<String> words, Notes notes) {
        Arguments arguments = OptionWords.commandLine(SYNTAX, words, notes);
        List<String> command = arguments.afterDashes();
        if (arguments.operands().size() > 1) {
            throw new UsageException(
                    "one script is expected, not " + String.join(" ", arguments.operands()),
                    "give a script's arguments with -F \"ARGUMENTS\", and a command after --");
        }
        if (command != null && (command.isEmpty() || !arguments.operands().isEmpty())) {
            throw new UsageException("give either a script, or -- and a command");
        }
        return arguments;
    }

    @Override
    public int run(Arguments checked, Caller caller, Ifl pbs) {
        Notes notes = new Notes();
        // Read once more, now that there is someone to give the notes to.
        Arguments arguments = parse(caller.arguments(), notes);
        try {
            JobDescription job = new JobDescription(SYNTAX, arguments, defaultArguments(pbs), caller, notes);
            RequestList requests = job.requests(new SiteRules(pbs));
            Submission submission = job.submission(requests);
            Optional<RawTerminal> terminal = job.interactive()
                    .filter(any -> job.choices().option("dry-run").isEmpty())
                    .map(any -> caller.rawTerminal());
            notes.print(SYNTAX, caller);
            if (job.choices().option("dry-run").isPresent()) {
                return DryRun.report(submission, job.choices(), requests, caller, pbs);
            }
            String id = submit(submission, job.choices(), requests, pbs);
            if (terminal.isPresent()) {
                new InteractiveJob(id, caller, terminal.get(), pbs).attend();
            } else if (job.choices().option("z").isEmpty()) {
                caller.out().println(id);
            }
            return "True".equals(submission.attributes().get("block")) ? awaitEnd(id, caller, pbs) : 0;
        } catch (Refusal refusal) {
            return refusal.report(SYNTAX, caller);
        }
    }

    private static String defaultArguments(Ifl pbs) {
        return pbs.query(Query.all(ObjectKind.SERVER).showing(List.of(DEFAULT_ARGUMENTS))).orThrow().stream()
                .flatMap(server -> server.get(DEFAULT_ARGUMENTS).stream())
                .findFirst()
                .orElse("");
    }

    private static String submit(Submission submission, Choices choices, RequestList requests, Ifl pbs) {
        try {
            return pbs.call(new Call.SubmitJob(submission));
        } catch (PbsException refused) {
            throw refused.error().isOutage() ? refused : Blame.explain(refused, choices, requests);
        }
    }

    /** A caller that just goes away leaves its job running: it may only be reconnecting. */
    private static int awaitEnd(String id, Caller caller, Ifl pbs) {
        caller.deleteIfInterrupted(id);
        caller.out().flush();
        while (caller.isPresent()) {
            Status job = pbs.awaitJob(id, "F", CALLER_CHECK_INTERVAL);
            if (job.get("job_state").equals(Optional.of("F"))) {
                return exitStatus(job);
            }
        }
        return Refusal.FAILURE;
    }

    private static int exitStatus(Status job) {
        Optional<String> status = job.get("Exit_status");
        if (status.isEmpty() || job.get("substate").equals(Optional.of(DELETED_SUBSTATE))) {
            throw new Refusal(
                    DID_NOT_END_ITSELF, job.name() + " " + job.get("comment").orElse("was deleted"));
        }
        return Integer.parseInt(status.get()) & 0xff;
    }
}
