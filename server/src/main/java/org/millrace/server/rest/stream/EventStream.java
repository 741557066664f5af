package org.millrace.server.rest.stream;

import java.io.IOException;
import java.io.Writer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.millrace.model.access.Identity;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.projections.query.Viewer;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.server.events.EventFeed;
import org.millrace.server.events.EventReader;
import org.millrace.server.events.LoggedEvent;
import org.millrace.server.http.Problems;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes one subscriber's events. It reads the log only as fast as they read, so nothing piles up for a slow one. */
final class EventStream {
    private static final Logger LOG = LoggerFactory.getLogger(EventStream.class);
    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration HEARTBEAT = Duration.ofSeconds(10);

    private final Subscription wanted;
    private final StreamPosition position;
    private final EventFeed feed;
    private final Writer out;
    private String lastId;
    private Instant lastWritten = Instant.now();

    /** @param knownId the position as the subscriber knows it, or could find it again */
    EventStream(Subscription wanted, StreamPosition position, String knownId, EventFeed feed, Writer out) {
        this.wanted = wanted;
        this.position = position;
        this.lastId = knownId;
        this.feed = feed;
        this.out = out;
    }

    /** Permissions are looked at anew for each batch. */
    static EventView viewOf(Subscription wanted, EventFeed feed) {
        Viewer viewer = Viewer.of(wanted.caller().get(), feed.latest().config());
        return new EventView(viewer, wanted.withInternals(), job -> ownerOf(job, feed));
    }

    /** A stream can be ahead of the read model. */
    private static Optional<Identity> ownerOf(long job, EventFeed feed) {
        return feed.latest().ownerOfJob(job).or(() -> feed.current().ownerOfJob(job));
    }

    /** @param shards all that there are at the moment */
    void run(EventReader reader, Supplier<List<ShardId>> shards, BooleanSupplier isOver) throws IOException {
        try {
            writeHeartbeat();
            while (!isOver.getAsBoolean() && (wanted.follows() || !reader.isCaughtUp())) {
                if (wanted.follows()) {
                    List<ShardId> all = shards.get();
                    position.include(all);
                    reader.include(all);
                }
                write(reader.poll(POLL));
                if (lastWritten.plus(HEARTBEAT).isBefore(Instant.now())) {
                    writeHeartbeat();
                }
            }
        } catch (PbsException refusal) {
            writeProblem(refusal);
        } catch (RuntimeException failure) {
            LOG.warn("An event stream cannot go on", failure);
            writeProblem(PbsError.UNAVAILABLE.exception().advising("the log cannot be read; resume later"));
        }
    }

    private void write(List<LoggedEvent> batch) throws IOException {
        EventView view = viewOf(wanted, feed);
        boolean wrote = false;
        for (LoggedEvent event : batch) {
            Optional<LoggedEvent> shown = view.permitted(event)
                    .filter(permitted -> wanted.filter()
                            .matches(permitted, job -> ownerOf(job, feed).map(Identity::user)));
            position.pass(event);
            if (shown.isPresent()) {
                lastId = position.toString();
                out.write("id: " + lastId + "\ndata: " + view.toJson(shown.get()) + "\n\n");
                wrote = true;
            }
        }
        if (wrote) {
            flush();
        }
    }

    /** An id with no data moves the subscriber past the events that were not for them. */
    private void writeHeartbeat() throws IOException {
        String id = position.toString();
        out.write(id.equals(lastId) ? ":\n\n" : "id: " + id + "\n\n");
        lastId = id;
        flush();
    }

    private void writeProblem(PbsException failure) throws IOException {
        out.write("event: problem\ndata: " + Problems.document(failure) + "\n\n");
        flush();
    }

    private void flush() throws IOException {
        out.flush();
        lastWritten = Instant.now();
    }
}
