package org.millrace.server.http;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import org.millrace.ifl.http.Protocol;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns failures into HTTP answers. */
final class Problems {
    private static final Logger LOG = LoggerFactory.getLogger(Problems.class);

    private Problems() {}

    static void addTo(RoutesConfig routes) {
        routes.exception(PbsException.class, Problems::reply);
        routes.exception(Exception.class, (fault, http) -> {
            LOG.error("{} failed", http.path(), fault);
            reply(PbsError.INTERNAL.exception(), http);
        });
    }

    private static void reply(PbsException failure, Context http) {
        http.status(statusOf(failure.error()))
                .contentType("application/problem+json")
                .result(Protocol.JSON.valueToTree(Protocol.Failure.of(failure)).toString());
    }

    private static int statusOf(PbsError error) {
        return switch (error) {
            case BAD_CREDENTIAL -> 401;
            case UNAUTHORIZED -> 403;
            case UNKNOWN_JOB, UNKNOWN_REQUEST -> 404;
            case TOO_LARGE, SCRIPT_TOO_LARGE -> 413;
            case INTERNAL, SYSTEM -> 500;
            case UNAVAILABLE, OUTCOME_UNKNOWN -> 503;
            default -> 400;
        };
    }
}
