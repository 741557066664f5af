package org.millrace.server.hook;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LanesTest {
    @Test
    void aLaneFullOfHungWorkLeavesRoomForOthers() throws Exception {
        CompletableFuture<String> gate = new CompletableFuture<>();
        try (Lanes lanes = new Lanes()) {
            List<CompletableFuture<String>> hung = IntStream.range(0, 200)
                    .mapToObj(i -> lanes.submit("alice", gate::join))
                    .toList();

            assertThat(lanes.submit("bob", () -> "served").get(1, TimeUnit.MINUTES))
                    .isEqualTo("served");

            gate.complete("late");
            assertThat(hung).allMatch(work -> work.join().equals("late"));
        }
    }
}
