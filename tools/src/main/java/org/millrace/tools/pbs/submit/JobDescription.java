package org.millrace.tools.pbs.submit;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.millrace.ifl.call.Submission;
import org.millrace.model.Limits;
import org.millrace.model.alternative.Expansion;
import org.millrace.model.attribute.Allowed;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.error.PbsError;
import org.millrace.model.mail.Addresses;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.Syntax;
import org.millrace.tools.pbs.UsageException;

/** All that one call of {@code qsub} says about a job: the server's defaults, under the script, under the command line. */
final class JobDescription {
    private static final String USUAL_PREFIX = "#PBS";
    private static final String STANDARD_INPUT = "-";

    private final Syntax syntax;
    private final Arguments arguments;
    private final Caller caller;
    private final Notes notes;
    private final Choices choices;
    private final byte[] script;

    /** From the strongest to the weakest, above the defaults. */
    private final Deque<Choices> layers = new ArrayDeque<>();

    /** Reads the script, unless the job is a command. */
    JobDescription(Syntax syntax, Arguments arguments, String defaultArguments, Caller caller, Notes notes) {
        this.syntax = syntax;
        this.arguments = arguments;
        this.caller = caller;
        this.notes = notes;
        Choices commandLine = Choices.of(arguments.options(), Source.COMMAND_LINE);
        refuseInteractive(commandLine);
        choices = Choices.of(OptionWords.line(syntax, defaultArguments, Source.DEFAULTS, notes), Source.DEFAULTS);
        if (arguments.afterDashes() == null) {
            String prefix = arguments
                    .value("C")
                    .or(() -> Optional.ofNullable(caller.environment().get("PBS_DPREFIX")))
                    .or(() -> choices.option("C").map(Choice::value))
                    .orElse(USUAL_PREFIX);
            Script read = Script.read(readScript(), prefix, notes);
            script = read.content();
            overrideWith(directives(read));
        } else {
            script = new byte[0];
        }
        overrideWith(commandLine);
        refuseInteractive(choices);
    }

    Choices choices() {
        return choices;
    }

    void overrideWith(Choices stronger) {
        choices.overrideWith(stronger);
        layers.addFirst(stronger);
    }

    RequestList requests(Supplier<Expansion> site) {
        RequestList requests = new RequestList(site);
        layers.forEach(layer -> requests.underlay(layer.resources(caller)));
        requests.underlayDefaults(choices.resources(caller));
        return requests;
    }

    Submission submission(RequestList requests) {
        AttributeValues values = new AttributeValues(caller, notes);
        SortedMap<String, String> attributes = values.forNewJob(choices);
        attributes.computeIfAbsent("Job_Name", unnamed -> defaultName());
        attributes.computeIfAbsent(
                "Shell_Path_List", unset -> caller.environment().get("PBS_SHELL"));
        if (attributes.getOrDefault("Mail_Points", "").contains("j")
                && !attributes.containsKey("array_indices_submitted")) {
            throw new Refusal(Refusal.FAILURE, "mail option 'j' can not be used without array job");
        }
        Addresses.in(attributes.getOrDefault("Mail_Users", "")).stream()
                .filter(address -> !Addresses.isPlain(address))
                .forEach(address ->
                        notes.add("-M " + Allowed.quoted(address) + " is not a plain address, so it gets no mail"));
        values.reviewResources(requests.choices());
        return new Submission(
                attributes,
                requests.lists(),
                script,
                command(),
                JobEnvironment.of(choices, caller, notes),
                String.join(" ", caller.arguments()));
    }

    private static void refuseInteractive(Choices given) {
        Stream.of("I", "X")
                .flatMap(letter -> given.option(letter).stream())
                .findFirst()
                .ifPresent(choice -> {
                    throw AttributeValues.interactive(choice);
                });
    }

    private String scriptPath() {
        return arguments.operands().isEmpty()
                ? STANDARD_INPUT
                : arguments.operands().get(0);
    }

    private byte[] readScript() {
        String path = scriptPath();
        if (path.equals(STANDARD_INPUT) && caller.inputIsTerminal()) {
            notes.add("reading the script from standard input; end it with Ctrl-D");
            notes.print(syntax, caller);
        }
        try {
            int enoughToTell = Limits.SCRIPT_BYTES + 1;
            byte[] typed =
                    path.equals(STANDARD_INPUT) ? caller.readInput(enoughToTell) : caller.readFile(path, enoughToTell);
            if (typed.length > Limits.SCRIPT_BYTES) {
                throw PbsError.SCRIPT_TOO_LARGE
                        .exception()
                        .advising("a script may take " + (Limits.SCRIPT_BYTES >> 20)
                                + " MB; keep data in a file of its own");
            }
            return typed;
        } catch (IOException unreadable) {
            throw new Refusal(Refusal.FAILURE, "script file " + path + ": " + unreadable.getMessage());
        }
    }

    private Choices directives(Script read) {
        Choices found = new Choices();
        for (Script.Directive directive : read.directives()) {
            Source source = Source.scriptLine(directive.line());
            found.add(OptionWords.line(syntax, directive.text(), source, notes), source);
        }
        found.option("C").ifPresent(prefix -> {
            throw prefix.illegal("a directive cannot change the prefix; give -C on the command line");
        });
        return found;
    }

    private String defaultName() {
        String path = scriptPath();
        String file = path.equals(STANDARD_INPUT) ? "STDIN" : path.substring(path.lastIndexOf('/') + 1);
        String fitting = file.substring(0, Math.min(file.length(), Limits.JOB_NAME_LENGTH));
        return AttributeTable.JOB.require("Job_Name").canonical(fitting.replaceAll("\\p{Cntrl}", "_"));
    }

    private List<String> command() {
        Optional<Choice> scriptArguments = choices.option("F");
        if (scriptArguments.isEmpty()) {
            return arguments.afterDashes() == null ? List.of() : arguments.afterDashes();
        }
        Choice choice = scriptArguments.get();
        if (arguments.afterDashes() != null) {
            throw choice.illegal("-F is for a script; a command's arguments follow it");
        }
        AttributeValues.noteShellVariable(choice, notes);
        try {
            return ShellWords.splitArguments(choice.value());
        } catch (UsageException unclosed) {
            throw choice.illegal(unclosed.advice());
        }
    }
}
