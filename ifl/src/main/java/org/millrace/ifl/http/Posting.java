package org.millrace.ifl.http;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Map;

/**
 * A request to post.
 *
 * @param longPoll how long the server may rightly take to answer, beyond the usual
 * @param lane each has connections of its own, so that requests which wait for long hold up no others
 */
public record Posting(String path, byte[] json, Map<String, String> headers, Duration longPoll, String lane) {
    public Posting(String path, byte[] json, Map<String, String> headers, Duration longPoll) {
        this(path, json, headers, longPoll, "");
    }

    public Posting inLane(String other) {
        return new Posting(path, json, headers, longPoll, other);
    }

    public static Posting of(String path, Object content, Map<String, String> headers, Duration longPoll) {
        try {
            return new Posting(path, Protocol.JSON.writeValueAsBytes(content), headers, longPoll);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    /** Only a change has a request id. */
    boolean isChange() {
        return headers.containsKey(Protocol.REQUEST_ID);
    }
}
