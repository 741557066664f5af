package org.millrace.ifl.call;

import java.util.List;
import java.util.Map;

/**
 * A job to submit.
 *
 * @param attributes by PBS name, such as {@code Job_Name}, with the destination as {@code queue}
 * @param requests resource lists, by resource name, as after {@code qsub -l}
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
        String submitArguments) {}
