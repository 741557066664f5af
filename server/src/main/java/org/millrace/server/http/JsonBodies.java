package org.millrace.server.http;

import com.fasterxml.jackson.core.JacksonException;
import io.javalin.http.Context;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.util.Collection;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.http.Protocol;
import org.millrace.model.error.PbsError;

/** Reads a request's JSON body as a record, refusing one that is too large or lacks a member. */
public final class JsonBodies {
    /** Room for the largest script in base64, with its environment. */
    private static final int LARGEST_BYTES = 32 << 20;

    private JsonBodies() {}

    public static <T> T read(Context http, Class<T> type) {
        try {
            byte[] body = http.req().getContentLengthLong() > LARGEST_BYTES
                    ? null
                    : http.bodyInputStream().readNBytes(LARGEST_BYTES + 1);
            if (body == null || body.length > LARGEST_BYTES) {
                throw PbsError.TOO_LARGE.exception().advising("a body may take " + (LARGEST_BYTES >> 20) + " MB");
            }
            T value = Protocol.JSON.readValue(body, type);
            requireComplete("the body", value);
            return value;
        } catch (JacksonException malformed) {
            throw PbsError.PROTOCOL.exception().advising(malformed.getOriginalMessage());
        } catch (IOException | ReflectiveOperationException failure) {
            throw PbsError.PROTOCOL.exception().advising(String.valueOf(failure.getMessage()));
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
                    requireComplete(component.getName(), component.getAccessor().invoke(value));
                }
            }
        }
    }
}
