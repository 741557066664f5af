package org.millrace.tools.pbs.running;

import java.util.List;
import org.millrace.ifl.Ifl;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.stream.StreamReply;
import org.millrace.model.stream.StreamRequest;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.Feed;
import org.millrace.tools.pbs.PbsCommand;
import org.millrace.tools.pbs.Syntax;
import org.millrace.tools.pbs.UsageException;

/** Shows what a running job has written so far. */
final class Qpeek implements PbsCommand {
    private static final Syntax SYNTAX = new Syntax(
            "qpeek",
            "show the output of a running job",
            "usage: qpeek [-o | -e] [-f] [-n lines] job_identifier\n       qpeek --version",
            List.of(
                    Syntax.Option.flag("e", "standard error"),
                    Syntax.Option.flag("f", "follow it until the job ends, waiting first for the job to start"),
                    new Syntax.Option("n", "LINES", "only the last lines"),
                    Syntax.Option.flag("o", "standard output (the default)")),
            "qpeek -f -n 20 12");

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public Arguments parse(List<String> words) {
        Arguments arguments = Arguments.parse(SYNTAX, words);
        if (arguments.allOperands().size() != 1) {
            throw new UsageException("name one job");
        }
        if (arguments.has("e") && arguments.has("o")) {
            throw new UsageException("give either -o or -e");
        }
        var unused = WholeNumbers.of(arguments, "n");
        return arguments;
    }

    @Override
    public int run(Arguments arguments, Caller caller, Ifl pbs) {
        String job = arguments.allOperands().get(0);
        boolean follow = arguments.has("f");
        Feed feed = caller.feed();
        Replies<String> replies = new Replies<>(caller, pbs);
        String position = feed.bookmark();
        while (true) {
            replies.ask(job, request(arguments, position));
            StreamReply reply;
            try {
                reply = replies.next()
                        .orElseThrow(PbsError.NO_SERVER::exception)
                        .reply();
            } catch (PbsException failure) {
                if (failure.error() != PbsError.JOB_FINISHED) {
                    throw failure;
                }
                throw failure.advising("its output has been delivered; `qstat -xf " + job + "` shows where");
            }
            if (reply.state() != StreamReply.State.NOT_YET) {
                position = reply.run() + " " + reply.next();
            } else if (!follow) {
                throw PbsError.BAD_STATE.exception().advising("the job has not started; -f waits for it");
            }
            feed.print(reply.output(), reply.error(), position);
            if (reply.state() == StreamReply.State.ENDED) {
                return 0;
            }
        }
    }

    /** @param position the run and the offset that have been reached, or empty at first */
    private static StreamRequest request(Arguments arguments, String position) {
        String job = arguments.allOperands().get(0);
        if (position.isEmpty()) {
            Integer lines = WholeNumbers.of(arguments, "n").orElse(null);
            return new StreamRequest.Peek(job, null, arguments.has("e"), 0, lines, arguments.has("f"));
        }
        String[] parts = position.split(" ", 2);
        return new StreamRequest.Peek(
                job, Integer.valueOf(parts[0]), arguments.has("e"), Long.parseLong(parts[1]), null, arguments.has("f"));
    }
}
