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
import org.millrace.model.resource.ValueType;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.Syntax;
import org.millrace.tools.pbs.UsageException;
import org.millrace.tools.pbs.submit.text.Choice;
import org.millrace.tools.pbs.submit.text.Notes;
import org.millrace.tools.pbs.submit.text.OptionWords;
import org.millrace.tools.pbs.submit.text.Refusal;
import org.millrace.tools.pbs.submit.text.Script;
import org.millrace.tools.pbs.submit.text.ShellWords;
import org.millrace.tools.pbs.submit.text.Source;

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
        refuseUnlessItCanInteract(commandLine);
        choices = Choices.of(OptionWords.line(syntax, defaultArguments, Source.DEFAULTS, notes), Source.DEFAULTS);
        boolean wantsOnlyAShell = arguments.operands().isEmpty()
                && interactive(commandLine).or(() -> interactive(choices)).isPresent();
        if (arguments.afterDashes() == null && !wantsOnlyAShell) {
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
        refuseUnlessItCanInteract(choices);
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
        interactive().ifPresent(choice -> settleInteractive(choice, attributes));
        values.reviewResources(requests.choices());
        return new Submission(
                attributes, requests.lists(), script, command(), variables(), String.join(" ", caller.arguments()));
    }

    private SortedMap<String, String> variables() {
        SortedMap<String, String> variables = JobEnvironment.of(choices, caller, notes);
        if (interactive().isPresent()) {
            variables.computeIfAbsent("TERM", caller.environment()::get);
        }
        return variables;
    }

    /** What makes the job interactive, if anything does. */
    Optional<Choice> interactive() {
        return interactive(choices);
    }

    private static Optional<Choice> interactive(Choices given) {
        return given.all(Choice.Target.ATTRIBUTE).stream()
                .filter(choice -> choice.name().equals("interactive"))
                .filter(choice -> choice.option().equals("I")
                        || ValueType.BOOLEAN.canonical(choice.value()).equals(Optional.of("True")))
                .findFirst();
    }

    private void refuseUnlessItCanInteract(Choices given) {
        given.option("X").ifPresent(choice -> {
            throw unsupported(choice, "Millrace does not forward X11 to interactive jobs");
        });
        interactive(given).filter(any -> !caller.inputIsTerminal()).ifPresent(choice -> {
            throw unsupported(choice, "standard input and output must be a terminal for interactive job submission");
        });
    }

    private static Refusal unsupported(Choice choice, String advice) {
        return Refusal.of(PbsError.NOT_SUPPORTED.exception().advising(advice), List.of(choice.quote()));
    }

    /** A script's directives often name files for its output, and are also used to get a shell like it. */
    private void settleInteractive(Choice choice, SortedMap<String, String> attributes) {
        if (attributes.containsKey("array_indices_submitted")) {
            throw choice.illegal("an array cannot be interactive");
        }
        choices.option("F").ifPresent(scriptArguments -> {
            throw scriptArguments.illegal("an interactive job runs no script; give a command after --");
        });
        if ("True".equals(attributes.put("Rerunable", "False"))) {
            notes.add("an interactive job is never rerun");
        }
        if (Stream.of("Output_Path", "Error_Path", "Join_Path", "Keep_Files", "Remove_Files")
                .anyMatch(attributes.keySet()::contains)) {
            notes.add("an interactive job writes to its terminal, and to no output file");
        }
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
