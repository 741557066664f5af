package org.millrace.owner;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.millrace.model.access.Identity;
import org.millrace.model.access.Role;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.error.PbsError;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.envelope.Event;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.envelope.ShardId;

/**
 * One decision in the making. Nothing leaves it until the decider returns, and then all of it is stored together.
 *
 * <p>To refuse a command, throw a {@code PbsException}: all that the step has done is dropped, and the caller gets the
 * error. A request that the decider neither answers, hands over nor defers is answered as done.
 */
public interface Step {
    /** When the command reached this shard, in whole milliseconds. */
    Instant now();

    ShardId shard();

    Layout layout();

    Config config();

    /** The request being served, if somebody waits for an answer. */
    Optional<Origin> origin();

    /** Who asked. Refuses the command if nobody did. */
    default Identity caller() {
        return origin().orElseThrow(PbsError.UNAUTHORIZED::exception).caller();
    }

    /** Refuses the command unless its caller has this role. */
    default void require(Role role) {
        if (!config().roleOf(caller()).includes(role)) {
            throw PbsError.UNAUTHORIZED.exception();
        }
    }

    /** Records an event and applies it, so that the rest of the step sees its effect. */
    void emit(Event event);

    /** Messages from one shard to another arrive once each, in order. */
    void send(Address to, Command command);

    /** For work that goes on after the commands that are already waiting. */
    void sendToSelf(Command command);

    /** Sends a command that carries the current request, if any, for its receiver to answer. */
    void handOver(Address to, Command command);

    /**
     * For admission: the owner that it hands the request to is certain to give this answer, so the caller may be told
     * before this step is committed. That is safe because admission's steps follow from its input alone, time included.
     */
    void promise(Answer certain);

    /** Hands over a request that was deferred earlier. */
    void handOver(Origin deferred, Address to, Command command);

    /** Sets the answer to the current request. Unlike throwing, a refusal given here keeps the step's effects. */
    void answer(Answer answer);

    /** Leaves the current request unanswered for now. Store the result in an event, to answer it later. */
    Origin defer();

    void answer(Origin deferred, Answer answer);

    /** For admission: changes the configuration here, and writes the change to every other shard's input. */
    void configure(List<ConfigObject> changed, List<ConfigObject> removed);
}
