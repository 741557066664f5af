package org.millrace.tools.pbs.control;

import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.millrace.ifl.call.Call;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Syntax;
import org.millrace.tools.pbs.UsageException;

/** Deletes jobs. It returns once the deletions are stored, without waiting for processes to end. */
final class Qdel extends JobsCommand {
    private static final Pattern MAIL_LIMIT = Pattern.compile("suppress_email=-?\\d+|nomail");
    private static final Syntax SYNTAX = new Syntax(
            "qdel",
            "delete jobs",
            "usage:\n\tqdel [-W force|suppress_email=X] [-x] job_identifier...\n\tqdel --version",
            List.of(
                    new Syntax.Option("W", "force", "finish the job at once, without waiting for its node"),
                    new Syntax.Option("W", "suppress_email=X", "send at most X mails; deleting a job sends none"),
                    Syntax.Option.flag("x", "remove the job from history too")),
            "qdel 12 '13[2-5]'\nqdel $(qselect -u $USER)");

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    Function<String, Call> calls(Arguments arguments) {
        List<String> extras = arguments.values("W");
        if (!extras.stream()
                .allMatch(extra ->
                        extra.equals("force") || MAIL_LIMIT.matcher(extra).matches())) {
            throw UsageException.illegalValue("W", "write -W force or -W suppress_email=NUMBER");
        }
        boolean force = extras.contains("force");
        boolean purge = arguments.has("x");
        return job -> new Call.DeleteJob(job, force, purge);
    }
}
