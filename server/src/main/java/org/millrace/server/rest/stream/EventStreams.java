package org.millrace.server.rest.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.javalin.http.Context;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import org.millrace.model.error.PbsError;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.events.EventFeed;
import org.millrace.server.events.EventReader;
import org.millrace.server.events.HistoryGone;
import org.millrace.server.http.Peer;
import org.millrace.server.http.Seats;
import org.millrace.server.kafka.KafkaAccess;
import org.millrace.server.snapshot.LogExtent;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The open event streams. Each has a thread and a Kafka consumer of its own, so there are only so many. */
public final class EventStreams implements AutoCloseable {
    public static final String MEDIA_TYPE = "text/event-stream";

    private static final Logger LOG = LoggerFactory.getLogger(EventStreams.class);
    private static final int MOST = 48;
    private static final int MOST_OF_ONE_USER = 12;

    /** Long enough to notice that another subscriber has left. */
    private static final Duration PATIENCE = Duration.ofMillis(500);

    private final KafkaAccess kafka;
    private final Wire wire;
    private final Supplier<List<ShardId>> shards;
    private final EventFeed feed;
    private final LogExtent extent;
    private final Seats seats = new Seats("event streams", MOST, MOST_OF_ONE_USER);
    private volatile boolean closed;

    /** @param shards all that there are at the moment */
    public EventStreams(
            KafkaAccess kafka, Wire wire, Supplier<List<ShardId>> shards, EventFeed feed, LogExtent extent) {
        this.kafka = kafka;
        this.wire = wire;
        this.shards = shards;
        this.feed = feed;
        this.extent = extent;
    }

    /** Refuses the subscription, or answers the request with its events until either side ends it. */
    public void serve(Subscription wanted, Context http) {
        var unused = EventStream.viewOf(wanted, feed);
        StreamPosition position = startOf(wanted, shards.get());
        String user = wanted.caller().get().user();
        Peer peer = new Peer(http);
        http.future(() -> {
            seats.take(user, PATIENCE);
            http.contentType(MEDIA_TYPE).header("Cache-Control", "no-store").header("Connection", "close");
            CompletableFuture<Void> ended = new CompletableFuture<>();
            Thread thread = new Thread(
                    () -> {
                        try {
                            stream(wanted, position, http, () -> closed || peer.hasLeft());
                        } catch (IOException | RuntimeException failure) {
                            LOG.info("Cut an event stream of {}: {}", user, failure.toString());
                            peer.disconnect();
                        } finally {
                            seats.giveBack(user);
                            ended.complete(null);
                        }
                    },
                    "event-stream");
            thread.setDaemon(true);
            thread.start();
            return ended;
        });
    }

    /** A write that the subscriber takes nothing of fails after the connection's idle time. */
    private void stream(Subscription wanted, StreamPosition position, Context http, BooleanSupplier isOver)
            throws IOException {
        Writer out = new BufferedWriter(new OutputStreamWriter(http.res().getOutputStream(), UTF_8));
        String knownId = "now".equals(wanted.from()) ? "" : position.toString();
        try (EventReader reader = new EventReader(kafka, wire, position.offsets(), wanted.follows())) {
            new EventStream(wanted, position, knownId, feed, out).run(reader, shards, isOver);
        }
    }

    private StreamPosition startOf(Subscription wanted, List<ShardId> followed) {
        String from = wanted.from();
        try {
            if (from == null) {
                Instant since = requireNonNull(wanted.filter().since());
                extent.trimmedBefore().filter(since::isBefore).ifPresent(start -> {
                    throw HistoryGone.before(start);
                });
                return new StreamPosition(followed, EventReader.since(kafka, followed, since));
            }
            return switch (from) {
                case "start" -> new StreamPosition(followed, EventReader.starts(kafka, followed));
                case "now" -> new StreamPosition(followed, EventReader.ends(kafka, followed));
                default ->
                    StreamPosition.parse(from, followed, EventReader.ends(kafka, followed))
                            .within(EventReader.starts(kafka, followed));
            };
        } catch (KafkaException unreachable) {
            throw PbsError.UNAVAILABLE.exception().advising(String.valueOf(unreachable.getMessage()));
        }
    }

    @Override
    public void close() {
        closed = true;
    }
}
