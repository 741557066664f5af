package org.millrace.tools.pbs.submit;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.job.Dependencies;
import org.millrace.model.job.IndexSet;
import org.millrace.model.job.StagedFiles;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.submit.text.Choice;
import org.millrace.tools.pbs.submit.text.Choice.Target;
import org.millrace.tools.pbs.submit.text.JobPaths;
import org.millrace.tools.pbs.submit.text.Notes;
import org.millrace.tools.pbs.submit.text.OptionWords;
import org.millrace.tools.pbs.submit.text.Refusal;
import org.millrace.tools.pbs.submit.text.Source;
import org.millrace.tools.pbs.submit.text.StartTime;

/** Turns the values of options into what the server takes, refusing those whose form is wrong. */
final class AttributeValues {
    private static final Pattern SHELL_VARIABLE =
            Pattern.compile("\\$(?:[A-Za-z_]\\w*|\\d|\\{[^}]{0,80}}|\\([^)]{0,80}\\))");
    private static final Set<String> PATHS = Set.of("Output_Path", "Error_Path", "work_dir");
    /** PBS takes any text for these, a dollar sign included. */
    private static final Set<String> FREE_TEXT = Set.of("Account_Name", "Mail_Users", "stagein", "stageout");

    private final Caller caller;
    private final Notes notes;

    AttributeValues(Caller caller, Notes notes) {
        this.caller = caller;
        this.notes = notes;
    }

    /** Resources are for the server to check, as only it knows the site's own. */
    void reviewResources(List<Choice> resources) {
        for (Choice choice : resources) {
            refuseShellVariable(choice);
            notes.review(choice);
        }
    }

    SortedMap<String, String> forNewJob(Choices choices) {
        SortedMap<String, String> attributes = new TreeMap<>();
        for (Choice choice : choices.all(Target.ATTRIBUTE)) {
            if (choice.option().equals("h")) {
                attributes.put(choice.name(), "u");
            } else if (choice.option().equals("I")) {
                attributes.put(choice.name(), "True");
            } else if (!choice.value().isEmpty() || !"qAMP".contains(choice.option())) {
                // Templates leave these options empty when there is nothing to fill in.
                add(choice, attributes);
            }
        }
        return attributes;
    }

    /** An empty value is kept, and unsets the attribute. */
    SortedMap<String, String> forChange(Choices choices) {
        SortedMap<String, String> attributes = new TreeMap<>();
        for (Choice choice : choices.all(Target.ATTRIBUTE)) {
            if (choice.value().isEmpty() && "AMPSW".contains(choice.option())) {
                attributes.put(choice.name(), "");
            } else {
                add(choice, attributes);
            }
        }
        return attributes;
    }

    private void add(Choice choice, Map<String, String> attributes) {
        if (PATHS.contains(choice.name()) || FREE_TEXT.contains(choice.name())) {
            noteShellVariable(choice, notes);
        } else {
            refuseShellVariable(choice);
        }
        if (choice.value().isEmpty()) {
            throw choice.illegal(choice.name() + " needs a value");
        }
        try {
            switch (choice.name()) {
                case "array_indices_submitted" -> addArray(choice.value(), attributes);

                default -> attributes.put(choice.name(), canonical(choice.name(), converted(choice)));
            }
        } catch (PbsException wrongForm) {
            throw choice.illegal(wrongForm.advice());
        }
    }

    private String converted(Choice choice) {
        String value = choice.value();
        return switch (choice.name()) {
            case "Execution_Time" -> choice.option().equals("a") ? startTime(choice) : value;
            case "Job_Name" -> value.length() > 1 && value.startsWith("=") ? value.substring(1) : value;
            case "Output_Path", "Error_Path" -> JobPaths.file(value, caller.workingDirectory());
            case "work_dir" -> JobPaths.folder(value, caller.workingDirectory());
            case "Checkpoint" -> checkpoint(choice);
            case "Join_Path", "Keep_Files", "Remove_Files", "Mail_Points", "Hold_Types" -> value.strip();
            case "stagein", "stageout" ->
                StagedFiles.parse(choice.name(), value).toString();
            case "depend" -> {
                // The ids stay as typed, for the server to tell its own from another's.
                Dependencies.parse(value);
                yield value;
            }
            default -> value;
        };
    }

    /** A name that is unknown or read-only is left for the server to refuse. */
    private static String canonical(String name, String value) {
        return AttributeTable.JOB
                .find(name)
                .filter(attribute -> attribute.name().equals(name))
                .filter(attribute -> !attribute.isReadOnly() && !attribute.holdsResources())
                .map(attribute -> attribute.canonical(value))
                .orElse(value);
    }

    private String startTime(Choice choice) {
        return StartTime.parse(choice.value(), caller.now().atZone(caller.zone()))
                .map(time -> Long.toString(time.getEpochSecond()))
                .orElseThrow(() -> choice.illegal("write [[[[CC]YY]MM]DD]hhmm[.SS], such as 1530 or 203012251530"));
    }

    private static String checkpoint(Choice choice) {
        if (!Set.of("n", "none").contains(choice.value().strip())) {
            throw choice.illegal("Millrace does not checkpoint jobs; write -c n, or leave -c out");
        }
        return "n";
    }

    private static void addArray(String text, Map<String, String> attributes) {
        String[] parts = OptionWords.LONG_DASH.matcher(text).replaceAll("-").split("%", 2);
        String indices = canonical("array_indices_submitted", parts[0].replace(" ", ""));
        IndexSet.parse(indices);
        attributes.put("array_indices_submitted", indices);
        if (parts.length == 2) {
            attributes.put("max_run_subjobs", canonical("max_run_subjobs", parts[1]));
        }
    }

    static void refuseShellVariable(Choice choice) {
        shellVariable(choice).ifPresent(advice -> {
            throw choice.option().equals("l")
                    ? Refusal.of(
                            PbsError.BAD_VALUE
                                    .about(
                                            choice.target() == Target.RESOURCE
                                                    ? "Resource_List." + choice.name()
                                                    : "Resource_List")
                                    .advising(advice),
                            List.of(choice.quote()))
                    : choice.illegal(advice);
        });
    }

    static void noteShellVariable(Choice choice, Notes notes) {
        shellVariable(choice).ifPresent(advice -> notes.add(choice, advice));
    }

    private static Optional<String> shellVariable(Choice choice) {
        Matcher variable = SHELL_VARIABLE.matcher(
                PATHS.contains(choice.name()) ? JobPaths.withoutExpandedVariables(choice.value()) : choice.value());
        if (choice.source().kind() == Source.Kind.COMMAND_LINE || !variable.find()) {
            return Optional.empty();
        }
        return Optional.of("directives are not expanded, so " + variable.group() + " stays as it is; give -"
                + choice.option() + " on the qsub command line instead");
    }
}
