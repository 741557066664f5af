package org.millrace.ifl.call;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A job to submit.
 *
 * @param attributes by PBS name, such as {@code Job_Name}, with the destination as {@code queue}
 * @param requests resource lists, by resource name, as after {@code qsub -l}. Several are alternatives
 * @param script empty if the job is a command
 * @param command the program and its arguments, or with a script the script's arguments
 * @param environment {@code PBS_O_WORKDIR} here is where relative paths start from
 * @param submitArguments shown as {@code Submit_arguments}
 */
public record Submission(
        Map<String, String> attributes,
        List<Map<String, String>> requests,
        byte[] script,
        List<String> command,
        Map<String, String> environment,
        String submitArguments) {

    /** A job that runs this script, with its output in the program's working folder. {@code #PBS} lines are not read. */
    public static Submission ofScript(String script) {
        Map<String, String> environment = Map.of("PBS_O_WORKDIR", System.getProperty("user.dir"));
        return new Submission(Map.of(), List.of(Map.of()), script.getBytes(UTF_8), List.of(), environment, "");
    }

    public Submission withAttribute(String name, String value) {
        return new Submission(plus(attributes, name, value), requests, script, command, environment, submitArguments);
    }

    /** Sets a resource in every request, as {@code qsub -l NAME=VALUE} does. */
    public Submission withResource(String name, String value) {
        List<Map<String, String>> changed =
                requests.stream().map(request -> plus(request, name, value)).toList();
        return new Submission(attributes, changed, script, command, environment, submitArguments);
    }

    /** With these requests in place of its own, in order of preference, as between the {@code --OR}s of {@code qsub}. */
    public Submission withAlternatives(List<Map<String, String>> alternatives) {
        return new Submission(attributes, List.copyOf(alternatives), script, command, environment, submitArguments);
    }

    public Submission withVariable(String name, String value) {
        return new Submission(attributes, requests, script, command, plus(environment, name, value), submitArguments);
    }

    private static Map<String, String> plus(Map<String, String> entries, String name, String value) {
        Map<String, String> more = new TreeMap<>(entries);
        more.put(name, value);
        return more;
    }
}
