package org.millrace.tools.pbs.submit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.millrace.model.Limits;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.submit.text.Choice;
import org.millrace.tools.pbs.submit.text.Choice.Target;
import org.millrace.tools.pbs.submit.text.Notes;
import org.millrace.tools.pbs.submit.text.Refusal;

/** The variables that go with a job. */
final class JobEnvironment {
    private static final int CANNOT_SEND_STATUS = 3;
    private static final String CANNOT_SEND = "cannot send environment with the job";
    private static final List<String> RECORDED = List.of("HOME", "LANG", "LOGNAME", "MAIL", "PATH", "SHELL", "TZ");
    /** What describes the job that called {@code qsub -V}, and would be false of the new one. */
    private static final Pattern OF_CALLING_JOB = Pattern.compile(
            "PBS_(?:O_.*|JOB.*|ARRAY.*|NUM_.*|NP|QUEUE|NODEFILE|NODENUM|TASKNUM|MOMPORT|RUN_VERSION|ENVIRONMENT)");

    private JobEnvironment() {}

    static SortedMap<String, String> of(Choices choices, Caller caller, Notes notes) {
        Map<String, String> callers = caller.environment();
        SortedMap<String, String> variables = new TreeMap<>();
        if (choices.option("V").isPresent()) {
            variables.putAll(callers);
            variables.keySet().removeIf(OF_CALLING_JOB.asMatchPredicate());
        }
        for (Choice variable : choices.all(Target.VARIABLE)) {
            AttributeValues.noteShellVariable(variable, notes);
            variables.put(variable.name(), variable.value());
        }
        for (Choice variable : choices.all(Target.INHERITED_VARIABLE)) {
            variables.put(variable.name(), inherited(variable, callers));
        }
        RECORDED.stream()
                .filter(callers::containsKey)
                .forEach(name -> variables.put("PBS_O_" + name, callers.get(name)));
        variables.put("PBS_O_WORKDIR", caller.workingDirectory());
        variables.put("PBS_O_SYSTEM", "Linux");
        refuseIfTooLarge(variables);
        return variables;
    }

    private static String inherited(Choice variable, Map<String, String> callers) {
        String value = callers.get(variable.name());
        if (value == null) {
            throw new Refusal(
                    CANNOT_SEND_STATUS,
                    CANNOT_SEND,
                    variable.quote(),
                    variable.name() + " is not set; export it or write " + variable.name()
                            + "=VALUE. A value with a comma is written \"NAME='a,b'\"");
        }
        return value;
    }

    private static void refuseIfTooLarge(Map<String, String> variables) {
        long bytes =
                variables.entrySet().stream().mapToLong(JobEnvironment::bytes).sum();
        if (bytes > Limits.ENVIRONMENT_BYTES) {
            String largest = Collections.max(variables.entrySet(), Comparator.comparingLong(JobEnvironment::bytes))
                    .getKey();
            throw new Refusal(
                    CANNOT_SEND_STATUS,
                    CANNOT_SEND,
                    "it takes " + bytes + " bytes, and the limit is " + (Limits.ENVIRONMENT_BYTES >> 20)
                            + " MB; the largest variable is " + largest);
        }
    }

    private static long bytes(Map.Entry<String, String> variable) {
        return (variable.getKey() + "=" + variable.getValue() + "\0").getBytes(UTF_8).length;
    }
}
