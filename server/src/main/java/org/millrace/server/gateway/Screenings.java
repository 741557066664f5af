package org.millrace.server.gateway;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.call.Call;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.Origin;
import org.millrace.server.events.Answers;
import org.millrace.server.hook.Hooks;

/**
 * Takes calls through their hooks on the way to their owners.
 *
 * <p>A call that seems to have no hooks goes straight on, with no read barrier. That is safe because the owner has the
 * last word: if a hook was enabled a moment ago it refuses the call as unscreened, and the call goes again, through the
 * hooks, under a second name.
 */
final class Screenings {
    /** No caller's request id holds a blank. */
    private static final String SECOND_TRY = " screened";

    private record RequestName(
            String user, String requestId, @Nullable String digest) {}

    private final Hooks hooks;
    private final Answers answers;
    private final BiFunction<Origin, Call, CompletableFuture<Answer>> owners;
    private final Map<RequestName, CompletableFuture<Answer>> underWay = new ConcurrentHashMap<>();

    Screenings(Hooks hooks, Answers answers, BiFunction<Origin, Call, CompletableFuture<Answer>> owners) {
        this.hooks = hooks;
        this.answers = answers;
        this.owners = owners;
    }

    CompletableFuture<Answer> send(Origin origin, Call call) {
        return attempt(origin, call, hooks.seemToApplyTo(call))
                .thenCompose(answer -> answer.code() == PbsError.UNSCREENED.code()
                        ? attempt(
                                Commander.origin(origin.caller(), origin.requestId() + SECOND_TRY)
                                        .withDigest(origin.digest()),
                                call,
                                true)
                        : CompletableFuture.completedFuture(answer));
    }

    /** A retry gets the earlier answer, or joins a try whose hooks are still running. */
    private CompletableFuture<Answer> attempt(Origin origin, Call call, boolean throughHooks) {
        Optional<Answer> earlier = answers.find(origin);
        if (earlier.isPresent()) {
            return CompletableFuture.completedFuture(earlier.get());
        }
        if (!throughHooks) {
            return owners.apply(origin, call);
        }
        RequestName name = new RequestName(origin.caller().user(), origin.requestId(), origin.digest());
        CompletableFuture<Answer> answer = underWay.computeIfAbsent(name, absent -> screen(origin, call));
        return answer.whenComplete((given, failure) -> underWay.remove(name, answer));
    }

    /** The deadline starts anew, since hooks may take longer than it. */
    private CompletableFuture<Answer> screen(Origin origin, Call call) {
        return hooks.screen(origin, call)
                .thenComposeAsync(
                        screened -> owners.apply(
                                Commander.origin(origin.caller(), origin.requestId())
                                        .withDigest(origin.digest())
                                        .screened(screened.screening()),
                                screened.call()),
                        Gateway.CONTINUATIONS)
                .exceptionallyCompose(failure -> failure.getCause() instanceof PbsException refusal
                        ? CompletableFuture.completedFuture(Answer.refusing(refusal))
                        : CompletableFuture.failedFuture(failure));
    }
}
