package org.millrace.tools.pbs.submit;

import static java.util.Objects.requireNonNull;

import java.io.StringWriter;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.millrace.ifl.call.Submission;
import org.millrace.model.alternative.Expansion;
import org.millrace.model.config.Config;
import org.millrace.model.error.PbsError;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.MemoryCaller;
import org.millrace.tools.pbs.Syntax;
import org.millrace.tools.pbs.UsageException;
import org.millrace.tools.pbs.submit.text.Notes;
import org.millrace.tools.pbs.submit.text.OptionWords;
import org.millrace.tools.pbs.submit.text.Refusal;

/** Reads a script's {@code #PBS} lines as {@code qsub} does, for a job that is submitted in some other way. */
public final class ScriptDirectives {
    private ScriptDirectives() {}

    /**
     * The job with what its script and the server's defaults add. What it says itself wins, as a command line does.
     *
     * @param config has the server's {@code default_qsub_arguments}
     */
    public static Submission addTo(Submission given, Config config, Instant now, ZoneId zone) {
        String defaultArguments = config.server().text("default_qsub_arguments").orElse("");
        Syntax syntax = new Qsub().syntax();
        Notes notes = new Notes();
        Submission read;
        try {
            List<String> words = given.script().length > 0
                    ? List.of()
                    : Stream.concat(Stream.of("--"), given.command().stream()).toList();
            Arguments arguments = OptionWords.commandLine(syntax, words, notes);
            JobDescription job =
                    new JobDescription(syntax, arguments, defaultArguments, senderOf(given, now, zone), notes);
            job.overrideWith(Choices.ofResources(given.requests().get(0)));
            read = job.submission(job.requests(() -> Expansion.of(config)));
        } catch (Refusal refusal) {
            throw refusal.toException();
        } catch (UsageException mistake) {
            throw PbsError.BAD_VALUE
                    .saying(String.valueOf(mistake.getMessage()))
                    .advising(mistake.advice());
        }
        return new Submission(
                merged(read.attributes(), given.attributes()),
                read.requests(),
                read.script(),
                given.command().isEmpty() ? read.command() : given.command(),
                merged(read.environment(), given.environment()),
                given.submitArguments());
    }

    private static Map<String, String> merged(Map<String, String> weaker, Map<String, String> stronger) {
        Map<String, String> both = new TreeMap<>(weaker);
        both.putAll(stronger);
        return both;
    }

    /** Stands where the process that typed {@code qsub} would, with the script on its input. */
    private static Caller senderOf(Submission job, Instant now, ZoneId zone) {
        String folder = requireNonNull(job.environment().get("PBS_O_WORKDIR"));
        return new MemoryCaller(
                List.of(), job.environment(), folder, job.script(), now, zone, new StringWriter(), new StringWriter());
    }
}
