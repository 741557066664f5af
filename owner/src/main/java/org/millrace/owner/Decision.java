package org.millrace.owner;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.millrace.model.attribute.Allowed;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.error.PbsError;
import org.millrace.model.partition.Partitions;
import org.millrace.owner.Outcome.Message;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.envelope.CommandRecord;
import org.millrace.schemas.envelope.CommonCommand.Configure;
import org.millrace.schemas.envelope.CommonEvent.Answered;
import org.millrace.schemas.envelope.CommonEvent.Configured;
import org.millrace.schemas.envelope.CommonEvent.Taken;
import org.millrace.schemas.envelope.Event;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.envelope.OwnerKind;
import org.millrace.schemas.envelope.ShardId;

/** Gathers the events, messages and answer of one step. */
final class Decision implements Step {
    private final ShardId shard;
    private final Layout layout;
    private final ShardState<?> state;
    private final CommandRecord input;
    private final Instant now;
    private final List<EventRecord> events = new ArrayList<>();
    private final List<Message> messages = new ArrayList<>();
    private final List<Answered> deferredAnswers = new ArrayList<>();
    /** Null once the request is left for later or for another owner. */
    private @Nullable Answer answer = Answer.DONE;

    private @Nullable Answer promised;

    Decision(ShardId shard, Layout layout, ShardState<?> state, CommandRecord input, Instant now) {
        this.shard = shard;
        this.layout = layout;
        this.state = state;
        this.input = input;
        this.now = now;
    }

    @Override
    public Instant now() {
        return now;
    }

    @Override
    public ShardId shard() {
        return shard;
    }

    @Override
    public Layout layout() {
        return layout;
    }

    @Override
    public Config config() {
        return state.config();
    }

    @Override
    public Optional<Origin> origin() {
        return Optional.ofNullable(input.origin());
    }

    @Override
    public void emit(Event event) {
        String by = origin().map(origin -> origin.caller().toString()).orElse(null);
        EventRecord record = new EventRecord(state.sequence() + 1, now, by, event);
        events.add(record);
        state.apply(record);
    }

    @Override
    public void send(Address to, Command command) {
        post(layout.shardOf(to), to.key(), null, command);
    }

    @Override
    public void sendToSelf(Command command) {
        post(shard, shard.toString(), null, command);
    }

    @Override
    public void handOver(Address to, Command command) {
        answer = null;
        post(layout.shardOf(to), to.key(), input.origin(), command);
    }

    @Override
    public void handOver(Origin deferred, Address to, Command command) {
        post(layout.shardOf(to), to.key(), deferred, command);
    }

    @Override
    public void promise(Answer certain) {
        promised = certain;
    }

    @Override
    public void answer(Answer given) {
        answer = given;
    }

    @Override
    public void answer(Origin deferred, Answer given) {
        deferredAnswers.add(
                new Answered(deferred.caller().user(), deferred.requestId(), given, false, deferred.digest()));
    }

    @Override
    public Origin defer() {
        answer = null;
        return origin().orElseThrow();
    }

    @Override
    public void configure(List<ConfigObject> changed, List<ConfigObject> removed) {
        Set<ShardId> configured = Set.copyOf(layout.allShards(config()));
        emit(new Configured(changed, removed));
        for (ShardId other : layout.allShards(config())) {
            if (!configured.contains(other)) {
                FirstConfiguration.pieces(config()).forEach(piece -> post(other, other.toString(), null, piece));
            } else if (!other.equals(shard)) {
                post(other, other.toString(), null, new Configure(changed, removed));
            }
        }
    }

    private void post(ShardId to, String key, @Nullable Origin origin, Command command) {
        // Only a published partition is sure to have topics, and writing to a missing one would stop this stream.
        if (to.kind() == OwnerKind.SCHEDULER
                && !to.equals(shard)
                && !Partitions.isPublished(config(), to.partition())) {
            throw PbsError.INVALID_REQUEST
                    .exception()
                    .advising("there is no partition " + Allowed.quoted(to.partition()));
        }
        messages.add(new Message(to, key, new CommandRecord(origin, true, command)));
    }

    /** Writes the answers, which come last. */
    void finish() {
        deferredAnswers.forEach(this::emit);
        Origin origin = input.origin();
        if (origin == null) {
            return;
        }
        boolean takenHere = !input.internal();
        if (answer != null) {
            emit(new Answered(origin.caller().user(), origin.requestId(), answer, takenHere, origin.digest()));
        } else if (takenHere) {
            emit(new Taken(origin.caller().user(), origin.requestId(), promised));
        }
    }

    List<EventRecord> events() {
        return events;
    }

    List<Message> messages() {
        return messages;
    }
}
