package org.millrace.server.http;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.millrace.ifl.http.Protocol;
import org.millrace.model.access.Identity;
import org.millrace.model.access.TokenSummary;
import org.millrace.model.error.PbsError;
import org.millrace.projections.ReadModel;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.token.TokenCommand.JoinHost;
import org.millrace.schemas.token.TokenRow.HostToken;
import org.millrace.schemas.token.TokenRow.JoinToken;
import org.millrace.server.events.EventFeed;
import org.millrace.server.limit.Demand;
import org.millrace.server.limit.RateLimits;

/** Lists tokens, and gives an agent its host's token for a join token. */
public final class TokenRoutes {
    private final Callers callers;
    private final EventFeed events;
    private final RateLimits limits;
    private final Function<JoinHost, CompletableFuture<Answer>> admission;

    public TokenRoutes(
            Callers callers,
            EventFeed events,
            RateLimits limits,
            Function<JoinHost, CompletableFuture<Answer>> admission) {
        this.callers = callers;
        this.events = events;
        this.limits = limits;
        this.admission = admission;
    }

    public void addTo(RoutesConfig routes) {
        routes.post(Protocol.TOKENS, this::list);
        routes.post(Protocol.JOIN, this::join);
    }

    private void list(Context http) {
        limits.admit(callers.identify(http), Demand.READ);
        ReadModel model = events.committed();
        Identity caller = callers.identify(http);
        model.config().requireAccess(caller);
        List<TokenSummary> tokens =
                model.admission(state -> state.tokens().listFor(caller, model.config(), Instant.now()));
        IflRoutes.reply(http, new Protocol.Tokens(tokens));
    }

    private void join(Context http) {
        String joinHash = Callers.hashOf(http).orElseThrow(Callers::noToken);
        Protocol.Join request = JsonBodies.read(http, Protocol.Join.class);
        // Admission has the last word. This keeps strangers from writing to the log.
        if (!(callers.find(joinHash).orElse(null) instanceof JoinToken) && !hasJoined(request)) {
            throw PbsError.BAD_CREDENTIAL
                    .exception()
                    .advising("the join token is unknown, was used or revoked, or has expired;"
                            + " `millrace token --join HOST` prints a new one");
        }
        Executor writers = new Peer(http).executor();
        http.future(() -> admission
                .apply(new JoinHost(joinHash, request.host(), request.hash()))
                .handleAsync(
                        (answer, unanswered) -> {
                            if (unanswered != null) {
                                throw PbsError.UNAVAILABLE.exception();
                            }
                            IflRoutes.reply(http, new Protocol.Result(answer.orThrow()));
                            return answer;
                        },
                        writers));
    }

    /** An earlier try, whose answer was lost, may have used the join token up. */
    private boolean hasJoined(Protocol.Join request) {
        return callers.find(request.hash()).orElse(null) instanceof HostToken token
                && token.host().equals(request.host());
    }
}
