package org.millrace.server.broker;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BallastTest {
    @Test
    void itIsGivenUpOnAFullDiskAndTakenBackOnlyWithRoomToSpare(@TempDir Path folder) {
        Path file = folder.resolve("ballast");
        AtomicLong free = new AtomicLong();
        List<Long> sizes = new ArrayList<>();

        try (Ballast ballast = new Ballast(file, free::get)) {
            for (long megabytes : List.of(1000L, 40L, 0L, 60L, 1000L)) {
                free.set(megabytes << 20);
                ballast.adjust();
                sizes.add(file.toFile().length() >> 20);
            }
        }

        assertThat(sizes).containsExactly(32L, 32L, 0L, 0L, 32L);
    }
}
