package org.millrace.tools.pbs.control;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.millrace.ifl.call.Call;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Syntax;
import org.millrace.tools.pbs.UsageException;

/** Deletes jobs. It returns once the deletions are stored, without waiting for processes to end. */
final class Qdel extends JobsCommand {
    private static final Pattern MAIL_LIMIT = Pattern.compile("suppress_email=(-?\\d{1,18})|nomail");
    private static final long USUAL_MAIL_LIMIT = 1000;
    private static final Syntax SYNTAX = new Syntax(
            "qdel",
            "delete jobs",
            "usage:\n\tqdel [-W force|suppress_email=X] [-x] job_identifier...\n\tqdel --version",
            List.of(
                    new Syntax.Option("W", "force", "finish the job at once, without waiting for its node"),
                    new Syntax.Option(
                            "W",
                            "suppress_email=X",
                            "mail the owners of only the first X of other users' jobs; 1000 if 0, and none if negative"),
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
        AtomicLong mailsLeft = new AtomicLong(mailLimit(extras));
        return job -> new Call.DeleteJob(job, force, purge, mailsLeft.getAndDecrement() <= 0);
    }

    private static long mailLimit(List<String> extras) {
        return extras.stream()
                .map(MAIL_LIMIT::matcher)
                .filter(Matcher::matches)
                .map(limit -> limit.group(1) == null ? -1 : Long.parseLong(limit.group(1)))
                .reduce((earlier, later) -> later)
                .filter(limit -> limit != 0)
                .orElse(USUAL_MAIL_LIMIT);
    }
}
