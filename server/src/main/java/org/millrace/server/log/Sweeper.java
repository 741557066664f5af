package org.millrace.server.log;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.millrace.projections.ReadModel;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.Row;
import org.millrace.server.events.EventFeed;
import org.millrace.server.gateway.SubmissionDrain;
import org.millrace.server.instance.Holdings;
import org.millrace.server.payload.PayloadSweep;
import org.millrace.server.payload.Payloads;
import org.millrace.server.thread.DaemonThreads;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sweeps the payloads that were left behind, every quarter of an hour, while this server is the admission owner. */
public final class Sweeper implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Sweeper.class);
    private static final Duration PERIOD = Duration.ofMinutes(15);

    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(DaemonThreads.named("payload-sweep"));

    private record OwnersState(Layout layout, EventFeed events, SubmissionDrain submissions, Inspection inspection)
            implements PayloadSweep.Namers {
        @Override
        public Stream<Row> rows() {
            ReadModel model = events.current();
            return layout.allShards(model.config()).stream().flatMap(shard -> model.rows(shard).values().stream());
        }

        @Override
        public void drain() {
            submissions.drain();
        }

        @Override
        public boolean hasDeadMessage() {
            return inspection.hasDeadMessage();
        }
    }

    public Sweeper(
            Payloads payloads,
            Layout layout,
            EventFeed events,
            SubmissionDrain submissions,
            Inspection inspection,
            Holdings holdings) {
        PayloadSweep sweep = payloads.sweep(new OwnersState(layout, events, submissions, inspection));
        var unused = timer.scheduleWithFixedDelay(() -> run(sweep, holdings), 1, PERIOD.toMinutes(), TimeUnit.MINUTES);
    }

    private static void run(PayloadSweep sweep, Holdings holdings) {
        if (!holdings.holds(Address.ADMISSION)) {
            return;
        }
        try {
            int deleted = sweep.run(Instant.now());
            if (deleted > 0) {
                LOG.info("Deleted {} payloads that no job names", deleted);
            }
        } catch (RuntimeException failure) {
            LOG.warn("Cannot sweep payloads now: {}", failure.toString());
        }
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
