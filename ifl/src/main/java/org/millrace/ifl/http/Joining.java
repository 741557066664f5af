package org.millrace.ifl.http;

import java.time.Duration;
import java.util.Map;
import org.millrace.ifl.call.Futures;
import org.millrace.model.access.BearerToken;

/** How an agent gets the token that stands for its host. */
public final class Joining {
    private Joining() {}

    /**
     * Returns the host's new token, which replaces any earlier one. Only its hash is sent.
     *
     * @param route with the join token. It is closed afterwards
     */
    public static String join(Route route, String host, Duration patience) {
        String secret = BearerToken.generate();
        Protocol.Join request = new Protocol.Join(host, BearerToken.hash(secret));
        try (Courier courier = new Courier(route)) {
            Futures.join(courier.post(
                    Posting.of(Protocol.JOIN, request, Map.of(), Duration.ZERO), ServerChoice.ANY, patience));
        }
        return secret;
    }
}
