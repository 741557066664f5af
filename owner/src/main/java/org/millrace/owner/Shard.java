package org.millrace.owner;

import java.time.Instant;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.millrace.model.config.Config;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.owner.table.StagedStore;
import org.millrace.owner.table.Store;
import org.millrace.owner.table.StoreFailure;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.CommandRecord;
import org.millrace.schemas.envelope.CommonCommand.Configure;
import org.millrace.schemas.envelope.CommonCommand.Tick;
import org.millrace.schemas.envelope.CommonEvent.Answered;
import org.millrace.schemas.envelope.CommonEvent.Configured;
import org.millrace.schemas.envelope.CommonEvent.RequestsForgotten;
import org.millrace.schemas.envelope.CommonRow.Receipt;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.envelope.OwnerKind;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.envelope.UserCommand;
import org.millrace.schemas.job.JobCommand;

/**
 * Turns commands into outcomes, one at a time. It only reads its store: whoever drives it writes each outcome there
 * before the next command. No command can stop it.
 */
public final class Shard<S> {
    private final Owner<S> owner;
    private final ShardId id;
    private final Layout layout;
    private final StagedStore store;
    private ShardState<S> state;

    public Shard(Owner<S> owner, ShardId id, Layout layout, Store store) {
        this.owner = owner;
        this.id = id;
        this.layout = layout;
        this.store = new StagedStore(store);
        this.state = new ShardState<>(owner, this.store);
    }

    public ShardState<S> state() {
        return state;
    }

    /** When the shard next wants a {@link Tick}. */
    public Optional<Instant> nextDeadline() {
        if (awaitsConfiguration()) {
            return Optional.empty();
        }
        try {
            Optional<Instant> own = owner.nextDeadline(state.own(), state.config());
            Optional<Instant> expiry = state.receipts().nextExpiry();
            return own.isEmpty() || (expiry.isPresent() && expiry.get().isBefore(own.get())) ? expiry : own;
        } catch (RuntimeException | AssertionError | StackOverflowError | LinkageError fault) {
            // The tick meets the same fault where it can be reported, and commands go on meanwhile.
            return Optional.of(Instant.EPOCH);
        }
    }

    /** A new partition's scheduler gets the configuration in pieces, of which the server is the last. */
    private boolean awaitsConfiguration() {
        return id.kind() == OwnerKind.SCHEDULER && !state.config().isInitialized();
    }

    public Outcome handle(CommandRecord input, Instant now) {
        Decision decision = new Decision(id, layout, state, input, now);
        try {
            if (!answerRetry(input, decision)) {
                decide(input, decision);
                decision.finish();
            }
            return outcome(decision, null);
        } catch (StoreFailure passing) {
            throw passing.original();
        } catch (PbsException refusal) {
            undo(decision);
            return hasNobodyToTell(input) ? fail(input, now, refusal.getMessage()) : refuse(input, now, refusal, null);
        } catch (RuntimeException | AssertionError | StackOverflowError | LinkageError fault) {
            undo(decision);
            String cause = fault
                    + Arrays.stream(fault.getStackTrace())
                            .limit(4)
                            .map(frame -> " at " + frame)
                            .collect(Collectors.joining());
            return fail(input, now, cause);
        }
    }

    /** A submitter that gets this error keeps the job's script, since the dead letter may be sent again. */
    private Outcome fail(CommandRecord input, Instant now, @Nullable String cause) {
        return refuse(
                input, now, PbsError.INTERNAL.exception().advising("millrace dead-letters shows the cause"), cause);
    }

    /** The submitter of a new job may have left with admission's promise. */
    private static boolean hasNobodyToTell(CommandRecord input) {
        return input.origin() == null || input.command() instanceof JobCommand.Create;
    }

    /** Takes back the last outcome, which has not been written, and refuses its command instead. */
    public Outcome retract(CommandRecord input, Instant now, PbsException refusal) {
        state = new ShardState<>(owner, store);
        boolean isSendersFault = input.origin() != null && !input.internal() && refusal.error() != PbsError.INTERNAL;
        return refuse(input, now, refusal, isSendersFault ? null : refusal.getMessage() + ": " + refusal.advice());
    }

    /** For a command that could not be read. Its sender, if known, gets an error. */
    public Outcome unreadable(@Nullable Origin origin, Instant now, String reason) {
        return refuse(
                new CommandRecord(origin, true, new Tick()),
                now,
                PbsError.UNKNOWN_REQUEST.exception().advising(reason),
                reason);
    }

    /** True if the request has been here before. An answer that was given later is in its giver's events. */
    private boolean answerRetry(CommandRecord input, Decision decision) {
        Origin origin = input.origin();
        if (origin == null || input.internal()) {
            return false;
        }
        Optional<Receipt> receipt = state.receipts().find(origin, decision.now());
        receipt.map(Receipt::answer)
                .ifPresent(answer -> decision.emit(new Answered(
                        origin.caller().user(),
                        origin.requestId(),
                        answer,
                        false,
                        receipt.orElseThrow().digest())));
        return receipt.isPresent();
    }

    private void checkFromOutside(CommandRecord input, Instant now) {
        Origin origin = input.origin();
        if (origin == null || !(input.command() instanceof UserCommand command)) {
            throw PbsError.UNAUTHORIZED.exception().advising("only Millrace's own parts send this command");
        }
        if (now.isAfter(origin.deadline())) {
            throw PbsError.EXPIRED.exception();
        }
        state.config().requireAccess(origin.caller());
        ShardId rightShard = layout.shardOf(command.address());
        if (!rightShard.equals(id)) {
            throw PbsError.INVALID_REQUEST
                    .exception()
                    .advising("this command belongs on " + rightShard + ", not " + id);
        }
    }

    private void decide(CommandRecord input, Decision decision) {
        if (!input.internal()) {
            checkFromOutside(input, decision.now());
        }
        if (input.command() instanceof Configure configure) {
            Config before = state.config();
            decision.emit(new Configured(configure.changed(), configure.removed()));
            if (!awaitsConfiguration()) {
                owner.onConfigured(state.own(), before, decision);
            }
        } else if (input.command() instanceof Tick) {
            tick(decision);
        } else {
            owner.rules().decide(state.own(), input.command(), decision);
        }
    }

    private void tick(Decision decision) {
        int expired = state.receipts().countExpired(decision.now());
        if (expired > 0) {
            decision.emit(new RequestsForgotten(expired));
        }
        if (owner.nextDeadline(state.own(), state.config())
                .filter(due -> !due.isAfter(decision.now()))
                .isPresent()) {
            owner.onDeadline(state.own(), decision);
        }
    }

    private void undo(Decision decision) {
        store.takeWrites();
        if (!decision.events().isEmpty()) {
            state = new ShardState<>(owner, store);
        }
    }

    private Outcome refuse(CommandRecord input, Instant now, PbsException refusal, @Nullable String failure) {
        Decision decision = new Decision(id, layout, state, input, now);
        decision.answer(Answer.refusing(refusal));
        decision.finish();
        return outcome(decision, failure);
    }

    private Outcome outcome(Decision decision, @Nullable String failure) {
        return new Outcome(decision.events(), decision.messages(), store.takeWrites(), failure);
    }
}
