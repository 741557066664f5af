package org.millrace.ifl.http;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.millrace.ifl.call.Futures;
import org.millrace.model.access.TokenSummary;

/** Asks for the tokens that the caller may revoke. */
public final class TokenListing {
    private TokenListing() {}

    /** @param route it is closed afterwards */
    public static List<TokenSummary> fetch(Route route, Duration patience) {
        try (Courier courier = new Courier(route)) {
            Posting question = Posting.of(Protocol.TOKENS, Map.of(), Map.of(), Duration.ZERO);
            byte[] answer = Futures.join(courier.post(question, ServerChoice.ANY, patience));
            return Protocol.parse(answer, Protocol.Tokens.class).tokens();
        }
    }
}
