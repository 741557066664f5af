package org.millrace.server.events;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.millrace.projections.Checkpoint;
import org.millrace.projections.CheckpointBuilder;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.snapshot.ShardPosition;

class RecentCheckpointsTest {
    private final RecentCheckpoints checkpoints = new RecentCheckpoints();
    private long events;
    private Instant now = Instant.parse("2030-01-31T12:00:00Z");

    @Test
    void theLatestPastIsAtMostAThousandEventsAwayAndTheRestTwentyThousand() {
        read(24, 1000, 4000);
        Instant early = now;
        assertThat(eventsAt(early)).contains(24_000L);

        read(50, 1000, 4000);

        assertThat(eventsAt(early)).contains(20_000L);
        assertThat(eventsAt(now.minusSeconds(1))).contains(73_000L);
    }

    @Test
    void aFloodGetsNoneInBetween() {
        read(39, 1000, 10);

        assertThat(eventsAt(now)).contains(20_000L);
    }

    private void read(int batches, int eventsEach, int millisEach) {
        for (int batch = 0; batch < batches; batch++) {
            for (int event = 0; event < eventsEach; event++) {
                checkpoints.countEvent();
            }
            events += eventsEach;
            now = now.plusMillis(millisEach);
            List<ShardPosition> positions = List.of(new ShardPosition(ShardId.ADMISSION, events, now));
            checkpoints.addIfDue(new CheckpointBuilder(Layout.DEFAULT, positions)::build, now);
        }
    }

    private Optional<Long> eventsAt(Instant time) {
        return checkpoints.nearestBefore(time).map(Checkpoint::events);
    }
}
