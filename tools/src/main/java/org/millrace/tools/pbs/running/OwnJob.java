package org.millrace.tools.pbs.running;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.millrace.model.error.PbsError;
import org.millrace.tools.pbs.Caller;

/**
 * The job that a command is called from.
 *
 * @param run which start of it
 * @param nodes the lines of its node file
 */
record OwnJob(String id, int run, List<String> nodes) {
    private static final int LONGEST_NODE_FILE_BYTES = 32 << 20;

    static OwnJob of(Caller caller) {
        String id = variable(caller, "PBS_JOBID");
        String path = variable(caller, "PBS_NODEFILE");
        String run = variable(caller, "PBS_RUN_VERSION");
        if (!run.matches("\\d{1,9}")) {
            throw PbsError.INVALID_REQUEST.saying("PBS_RUN_VERSION is not a whole number: " + run);
        }
        try {
            byte[] content = caller.readFile(path, LONGEST_NODE_FILE_BYTES + 1);
            List<String> nodes = new String(content, UTF_8)
                    .lines()
                    .map(String::strip)
                    .filter(line -> !line.isEmpty())
                    .toList();
            if (content.length > LONGEST_NODE_FILE_BYTES || nodes.isEmpty()) {
                throw new IOException(
                        nodes.isEmpty() ? "it is empty" : "it is over " + (LONGEST_NODE_FILE_BYTES >> 20) + " MB");
            }
            return new OwnJob(id, Integer.parseInt(run), nodes);
        } catch (IOException unreadable) {
            throw PbsError.SYSTEM.saying("cannot read the node file " + path + ": " + unreadable.getMessage());
        }
    }

    private static String variable(Caller caller, String name) {
        String value = caller.environment().getOrDefault(name, "");
        if (value.isEmpty()) {
            throw PbsError.INVALID_REQUEST
                    .saying("not executing under PBS")
                    .advising(name + " is not set; call this from a job");
        }
        return value;
    }

    /** The first line that names the host. MPI libraries add and drop domains. */
    OptionalInt lineOf(String host) {
        return IntStream.concat(
                        IntStream.range(0, nodes.size())
                                .filter(line -> nodes.get(line).equalsIgnoreCase(host)),
                        IntStream.range(0, nodes.size())
                                .filter(line -> isShortFor(nodes.get(line), host) || isShortFor(host, nodes.get(line))))
                .findFirst();
    }

    private static boolean isShortFor(String name, String longer) {
        return longer.regionMatches(true, 0, name + ".", 0, name.length() + 1);
    }
}
