package org.millrace.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import java.util.Locale;
import java.util.Objects;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;
import org.millrace.ifl.http.Protocol;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns failures into the problem documents of RFC 9457, with the PBS error number as {@code code}. */
public final class Problems {
    public static final String MEDIA_TYPE = "application/problem+json";

    private static final Logger LOG = LoggerFactory.getLogger(Problems.class);

    /** A message may quote the request, which may be huge. */
    private static final int LONGEST_TEXT = 8192;

    private Problems() {}

    static void addTo(RoutesConfig routes) {
        routes.exception(PbsException.class, (failure, http) -> reply(statusOf(failure.error()), failure, http));
        routes.exception(HttpFailure.class, (failure, http) -> reply(failure.status(), failure.refusal(), http));
        routes.exception(HttpResponseException.class, Problems::replyUnrouted);
        routes.exception(Exception.class, (fault, http) -> {
            LOG.error("{} failed", http.path(), fault);
            reply(500, PbsError.INTERNAL.exception(), http);
        });
    }

    /** For what Jetty refuses before any route sees it, such as a malformed address. */
    static boolean replyUnparsed(Request request, Response response, Callback done) {
        int status = response.getStatus();
        String cause = Objects.toString(request.getAttribute(ErrorHandler.ERROR_MESSAGE), "");
        PbsError error = status >= 500 ? PbsError.INTERNAL : PbsError.PROTOCOL;
        response.getHeaders().put("Content-Type", MEDIA_TYPE);
        Content.Sink.write(
                response,
                true,
                document(status, error.exception().advising(cause)).toString(),
                done);
        return true;
    }

    public static ObjectNode document(PbsException failure) {
        return document(statusOf(failure.error()), failure);
    }

    /** It reads as a {@link Protocol.Failure} too. */
    private static ObjectNode document(int status, PbsException failure) {
        return Protocol.JSON
                .createObjectNode()
                .put(
                        "type",
                        "urn:millrace:error:"
                                + failure.error()
                                        .name()
                                        .toLowerCase(Locale.ROOT)
                                        .replace('_', '-'))
                .put("title", failure.error().text())
                .put("status", status)
                .put("detail", shortened(failure.getMessage()))
                .put("code", failure.error().code())
                .put("advice", shortened(failure.advice()));
    }

    private static String shortened(String text) {
        return text.length() <= LONGEST_TEXT ? text : text.substring(0, LONGEST_TEXT) + "...";
    }

    private static void replyUnrouted(HttpResponseException failure, Context http) {
        String request = http.req().getMethod() + " " + http.path();
        String advice = "/api/v1/openapi.json lists the routes";
        if (failure.getStatus() == HttpStatus.METHOD_NOT_ALLOWED_405) {
            String allowed = String.join(", ", failure.getDetails().values());
            http.header("Allow", allowed);
            advice = "it takes " + allowed;
        }
        reply(failure.getStatus(), PbsError.UNKNOWN_REQUEST.about(request).advising(advice), http);
    }

    private static void reply(int status, PbsException failure, Context http) {
        if (status == HttpStatus.UNAUTHORIZED_401) {
            http.header("WWW-Authenticate", "Bearer");
        } else if (status == HttpStatus.TOO_MANY_REQUESTS_429 || status == HttpStatus.SERVICE_UNAVAILABLE_503) {
            http.header("Retry-After", "1");
        }
        http.status(status)
                .contentType(MEDIA_TYPE)
                .result(document(status, failure).toString().getBytes(UTF_8));
    }

    private static int statusOf(PbsError error) {
        return switch (error) {
            case BAD_CREDENTIAL -> 401;
            case UNAUTHORIZED, BAD_HOST, QUEUE_ACCESS_DENIED, BAD_USER, BAD_GROUP -> 403;
            case UNKNOWN_JOB, UNKNOWN_RESERVATION, UNKNOWN_REQUEST -> 404;
            case BAD_STATE,
                    MODIFY_WHILE_RUNNING,
                    JOB_FINISHED,
                    NOT_RERUNNABLE,
                    QUEUE_EXISTS,
                    NODE_EXISTS,
                    SCHED_EXISTS,
                    PARTITION_TAKEN,
                    NODE_BUSY,
                    OBJECT_BUSY,
                    RESOURCE_BUSY -> 409;
            case HISTORY_GONE -> 410;
            case TOO_LARGE, SCRIPT_TOO_LARGE -> 413;
            case KEY_REUSED -> 422;
            case RATE_LIMITED -> 429;
            case INTERNAL, SYSTEM -> 500;
            case UNAVAILABLE, OUTCOME_UNKNOWN -> 503;
            default -> 400;
        };
    }
}
