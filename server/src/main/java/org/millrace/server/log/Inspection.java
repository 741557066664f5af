package org.millrace.server.log;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.millrace.model.error.PbsError;
import org.millrace.owner.stream.LiveStores;
import org.millrace.owner.stream.StorePage;
import org.millrace.schemas.envelope.CommandRecord;
import org.millrace.schemas.envelope.CommonCommand;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.topic.Topics;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.kafka.KafkaAccess;
import org.millrace.server.kafka.Owners;

/** What a server shows of its own workings: its stores as they are, and its alarms. */
public final class Inspection implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(45);

    private final KafkaAccess kafka;
    private final Wire wire;
    private final Layout layout;
    private final LiveStores stores;
    private final DeadLetters letters;

    public Inspection(KafkaAccess kafka, Wire wire, Layout layout, LiveStores stores) {
        this.kafka = kafka;
        this.wire = wire;
        this.layout = layout;
        this.stores = stores;
        letters = new DeadLetters(kafka, wire);
    }

    /** The rows that follow a key in the store of a shard, such as {@code jobs/3}. They are for managers only. */
    public StorePage page(String shardName, String after) {
        ShardId shard = Owners.shardsIn(kafka, layout).stream()
                .filter(each -> each.toString().equals(shardName))
                .findFirst()
                .orElseThrow(() -> PbsError.INVALID_REQUEST.saying("no store is named " + shardName));
        CompletableFuture<StorePage> page = stores.page(shard, after).orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        // An idle shard wakes only for a command, and this one has no effect of its own.
        byte[] tick = wire.commands(shard).encode(new CommandRecord(null, true, new CommonCommand.Tick()));
        KafkaAccess.await(kafka.write(Topics.commands(shard), shard.number(), shard.toString(), tick));
        try {
            return page.join();
        } catch (CompletionException silence) {
            throw PbsError.UNAVAILABLE.saying(
                    "the shard " + shard + " does not answer; the server's log gives the cause");
        }
    }

    public List<String> alarms() {
        return letters.alarms();
    }

    /** Unlike {@link #alarms}, it waits for all that has been committed. */
    boolean hasDeadMessage() {
        return letters.current().stream().anyMatch(DeadLetters.Entry::isAlarm);
    }

    @Override
    public void close() {
        letters.close();
    }
}
