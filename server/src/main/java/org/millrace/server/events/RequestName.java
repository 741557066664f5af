package org.millrace.server.events;

import org.millrace.schemas.envelope.Origin;

/** What tells one request, with all its retries, from every other. */
public record RequestName(String user, String requestId) {
    public static RequestName of(Origin request) {
        return new RequestName(request.caller().user(), request.requestId());
    }
}
