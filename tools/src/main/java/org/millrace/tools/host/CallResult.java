package org.millrace.tools.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.ProtocolException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;

/**
 * How a change turned out. The relay keeps these and hands them to the host of a replay, so a change is not made again
 * however long ago it was answered. They only ever stand in for requests of the caller's own, so they need no trust.
 *
 * @param error the PBS error number, or 0 if {@code text} is the result
 */
record CallResult(String requestId, int error, String text, String advice) {
    private static final int FIELDS = 4;

    static CallResult success(String requestId, String result) {
        return new CallResult(requestId, 0, result, "");
    }

    static CallResult refusal(String requestId, PbsException refusal) {
        return new CallResult(requestId, refusal.error().code(), refusal.getMessage(), refusal.advice());
    }

    /** Reads any number of encoded results, and returns them by request id. */
    static Map<String, CallResult> decodeAll(byte[] encoded) throws ProtocolException {
        String[] fields = new String(encoded, UTF_8).split("\0", -1);
        Map<String, CallResult> results = new HashMap<>();
        try {
            for (int at = 0; at + FIELDS < fields.length; at += FIELDS) {
                int error = Integer.parseInt(fields[at + 1]);
                results.put(fields[at], new CallResult(fields[at], error, fields[at + 2], fields[at + 3]));
            }
        } catch (NumberFormatException notANumber) {
            throw new ProtocolException("malformed result");
        }
        return results;
    }

    byte[] encode() {
        return Stream.of(requestId, Integer.toString(error), text, advice)
                .map(field -> field.replace('\0', ' ') + "\0")
                .collect(Collectors.joining())
                .getBytes(UTF_8);
    }

    CompletableFuture<String> asFuture() {
        return error == 0
                ? CompletableFuture.completedFuture(text)
                : CompletableFuture.failedFuture(new PbsException(PbsError.of(error), text, advice));
    }
}
