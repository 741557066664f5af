package org.millrace.schemas.payload;

import java.util.List;
import java.util.SortedMap;

/**
 * The private part of a job, which is kept out of commands and events.
 *
 * @param script empty if the job is a command
 * @param command the program and its arguments, or with a script the script's arguments
 * @param submitArguments how {@code qsub} was called
 */
public record Payload(
        byte[] script, List<String> command, SortedMap<String, String> environment, String submitArguments) {
    public Payload with(SortedMap<String, String> otherEnvironment) {
        return new Payload(script, command, otherEnvironment, submitArguments);
    }
}
