package org.millrace.schemas.envelope;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.millrace.model.access.Identity;

/**
 * The request behind a command.
 *
 * @param requestId with the caller's user name, names the request; a retry repeats it
 * @param deadline the request is refused if it reaches its owner later than this
 * @param screening null unless a gateway has run the request's hooks
 * @param digest of what was asked, if the caller chose the id and so might use it again for something else
 */
public record Origin(
        Identity caller,
        String requestId,
        Instant deadline,
        @Nullable Screening screening,
        @Nullable String digest) {
    public Origin(Identity caller, String requestId, Instant deadline) {
        this(caller, requestId, deadline, null, null);
    }

    public Origin screened(Screening outcome) {
        return new Origin(caller, requestId, deadline, outcome, digest);
    }

    public Origin withDigest(@Nullable String ofRequest) {
        return new Origin(caller, requestId, deadline, screening, ofRequest);
    }
}
