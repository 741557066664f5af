package org.millrace.ifl.call;

import java.util.List;
import java.util.stream.IntStream;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.preemption.Method;

/** What became of one job of a {@link Call.PreemptJobs}. */
public sealed interface Preemption {
    /** As the request named it. */
    String job();

    record Done(String job, Method method) implements Preemption {}

    record Failed(String job, PbsError error, String message) implements Preemption {}

    /** @param result a line for each job: the letter of the method, or 0 and the number and words of the error */
    static List<Preemption> listOf(Call.PreemptJobs call, String result) {
        List<String> lines = result.lines().toList();
        if (lines.size() != call.jobs().size()) {
            throw unreadable(result);
        }
        return IntStream.range(0, lines.size())
                .mapToObj(position -> of(call.jobs().get(position), lines.get(position)))
                .toList();
    }

    private static Preemption of(String job, String line) {
        if (line.matches("0 \\d{1,9} .*")) {
            String[] words = line.split(" ", 3);
            return new Failed(job, PbsError.of(Integer.parseInt(words[1])), words[2]);
        }
        if (line.length() != 1) {
            throw unreadable(line);
        }
        return new Done(job, Method.of(line.charAt(0)).orElseThrow(() -> unreadable(line)));
    }

    private static PbsException unreadable(String text) {
        return PbsError.INTERNAL.saying("The server's account of the preemptions cannot be read: " + text);
    }
}
