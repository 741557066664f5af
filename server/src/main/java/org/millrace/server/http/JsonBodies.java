package org.millrace.server.http;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.http.Context;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.http.Protocol;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.error.Spelling;

/** Reads a request's JSON body, refusing one that is too large or too deep, or that lacks a member. */
public final class JsonBodies {
    /** Room for the largest script in base64, with its environment. */
    public static final int WITH_SCRIPT_BYTES = 32 << 20;

    public static final int USUAL_BYTES = 1 << 20;

    private static final int DEEPEST = 16;
    private static final int MOST_TOKENS = 200_000;

    private static final ObjectMapper TREES = new ObjectMapper(JsonFactory.builder()
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(DEEPEST)
                            .maxTokenCount(MOST_TOKENS)
                            .maxStringLength(WITH_SCRIPT_BYTES)
                            .build())
                    .build())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private static final ObjectMapper STRICT = Protocol.JSON
            .copy()
            .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT);

    private JsonBodies() {}

    /** For the Java client, which may be newer: a member that is unknown here is passed over. */
    public static <T> T read(Context http, Class<T> type) {
        try {
            return complete(Protocol.JSON.readValue(bytes(http, WITH_SCRIPT_BYTES), type));
        } catch (IOException failure) {
            throw malformed(failure);
        }
    }

    /** The body, which must be an object. No body counts as an empty one. */
    public static ObjectNode readObject(Context http, int largestBytes) {
        try {
            JsonNode body = TREES.readTree(bytes(http, largestBytes));
            if (body.isMissingNode()) {
                return TREES.createObjectNode();
            }
            if (body instanceof ObjectNode object) {
                return object;
            }
            throw PbsError.PROTOCOL.saying("the body is not a JSON object");
        } catch (StreamConstraintsException excess) {
            throw PbsError.PROTOCOL
                    .saying("the body is too deeply nested or has too many parts")
                    .advising(excess.getOriginalMessage().replaceFirst(", from `[^`]*`", ""));
        } catch (IOException failure) {
            throw malformed(failure);
        }
    }

    /** The record that an object describes. A member that the record lacks is refused. */
    public static <T> T convert(ObjectNode json, Class<T> type) {
        try {
            return complete(STRICT.treeToValue(json, type));
        } catch (UnrecognizedPropertyException unknown) {
            List<String> known =
                    Objects.<Collection<Object>>requireNonNullElse(unknown.getKnownPropertyIds(), List.of()).stream()
                            .map(String::valueOf)
                            .sorted()
                            .toList();
            String nearest = Spelling.suggestion(unknown.getPropertyName(), known);
            throw PbsError.PROTOCOL
                    .saying("unknown member " + placeOf(unknown))
                    .advising(nearest.isEmpty() ? "the members are " + known : nearest);
        } catch (JsonMappingException mismatch) {
            throw PbsError.PROTOCOL
                    .saying("illegal value for " + placeOf(mismatch))
                    .advising(mismatch.getOriginalMessage());
        } catch (IOException failure) {
            throw malformed(failure);
        }
    }

    private static String placeOf(JsonMappingException fault) {
        return fault.getPath().stream()
                .map(step -> step.getFieldName() == null ? Integer.toString(step.getIndex()) : step.getFieldName())
                .collect(Collectors.joining("."));
    }

    static byte[] bytes(Context http, int largest) throws IOException {
        byte[] body = http.req().getContentLengthLong() > largest
                ? null
                : http.req().getInputStream().readNBytes(largest + 1);
        if (body == null || body.length > largest) {
            throw PbsError.TOO_LARGE.exception().advising("this body may take " + (largest >> 20) + " MB");
        }
        return body;
    }

    private static PbsException malformed(IOException failure) {
        return failure instanceof JacksonException json
                ? PbsError.PROTOCOL
                        .saying("the body is not the JSON that is expected")
                        .advising(json.getOriginalMessage())
                : PbsError.PROTOCOL.saying("the body cannot be read").advising(String.valueOf(failure.getMessage()));
    }

    private static <T> T complete(T body) {
        try {
            requireComplete("the body", body);
            return body;
        } catch (ReflectiveOperationException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    private static void requireComplete(String name, @Nullable Object value) throws ReflectiveOperationException {
        if (value == null) {
            throw PbsError.PROTOCOL.exception().advising(name + " is missing");
        }
        if (value instanceof Collection<?> items) {
            for (Object item : items) {
                requireComplete("an item of " + name, item);
            }
        } else if (value instanceof Record) {
            for (RecordComponent component : value.getClass().getRecordComponents()) {
                if (!component.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
                    Method accessor = component.getAccessor();
                    accessor.setAccessible(true);
                    requireComplete(component.getName(), accessor.invoke(value));
                }
            }
        }
    }

    /** The same text for any two ways of writing one document. */
    public static String sorted(JsonNode document) {
        try {
            return Protocol.JSON
                    .writer()
                    .with(JsonNodeFeature.WRITE_PROPERTIES_SORTED)
                    .writeValueAsString(document);
        } catch (JsonProcessingException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }
}
