package org.millrace.ifl.http;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.millrace.model.Limits;
import org.millrace.model.access.TokenSummary;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Status;

/** What the client and the gateway say to each other: JSON, posted to these paths. */
public final class Protocol {
    /** Followed by the name of a {@code Call}. */
    public static final String CALLS = "/ifl/v1/calls/";

    public static final String QUERY = "/ifl/v1/query";
    public static final String AWAIT = "/ifl/v1/await";
    public static final String TRACE = "/ifl/v1/trace";
    public static final String WHY = "/ifl/v1/why";
    public static final String DRY_RUN = "/ifl/v1/dry-run";
    public static final String TOKENS = "/ifl/v1/tokens";

    /** Followed by the name of a {@code StreamRequest}. */
    public static final String STREAMS = "/ifl/v1/streams/";

    /** How long a server may rightly take to answer one of those. */
    public static final Duration STREAM_WAIT = Duration.ofSeconds(12);

    /** Takes a {@link Join}, sent with a join token. */
    public static final String JOIN = "/agent/v1/join";
    /** Answers a GET with 200 if the server is worth waiting for. */
    public static final String READY = "/ready";

    public static final String REQUEST_ID = "Idempotency-Key";

    /** From an agent: the user of its host on whose behalf it asks. */
    public static final String VOUCHED_USER = "Millrace-User";

    /** For an agent: the servers to which it may pass the request on. */
    public static final String SERVER_CHOICE = "Millrace-Servers";

    /** A member that a newer peer has added is passed over, and one that an older peer lacks is empty. */
    public static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(2 * Limits.SCRIPT_BYTES)
                            .build())
                    .build())
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .setDefaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL));

    static {
        for (Class<?> container : List.of(List.class, Set.class, Map.class)) {
            JSON.configOverride(container).setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY));
        }
    }

    public record Result(String result) {}

    /** The body of every answer whose status is not 200. */
    public record Failure(int code, String detail, String advice) {
        public static Failure of(PbsException failure) {
            return new Failure(failure.error().code(), failure.getMessage(), failure.advice());
        }

        public PbsException toException() {
            return new PbsException(PbsError.of(code), detail, advice);
        }
    }

    public record Found(List<Status> found, List<Listing.Missing> missing) {}

    public record Await(String job, String states, long millis) {}

    public record Trace(String job) {}

    public record Traced(List<Line> lines) {
        public record Line(long atMillis, String source, String text) {}
    }

    public record Why(String job, @Nullable Long atMillis) {}

    public record Tokens(List<TokenSummary> tokens) {}

    /** @param hash of the secret that is to stand for the host's agent */
    public record Join(String host, String hash) {}

    private Protocol() {}

    public static <T> T parse(byte[] answer, Class<T> type) {
        try {
            return JSON.readValue(answer, type);
        } catch (IOException garbled) {
            throw PbsError.PROTOCOL.exception().advising("the answer did not come from a Millrace server");
        }
    }
}
