package org.millrace.server.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.millrace.ifl.ClusterHome;
import org.millrace.model.error.PbsException;

class DiskReserveTest {
    @TempDir
    Path home;

    @ParameterizedTest
    @ValueSource(strings = {"", "broker"})
    void withTheEmbeddedBrokerAFullDiskRefusesJobsAndIsNamed(String name) throws IOException {
        Files.createDirectory(home.resolve("broker"));
        Path full = home.resolve(name);
        DiskReserve reserve = new DiskReserve(new ClusterHome(home), folder -> folder.equals(full) ? 0 : 1L << 30);

        assertThatThrownBy(reserve::checkRoomForJobs)
                .hasMessageContaining("disk is full")
                .isInstanceOfSatisfying(
                        PbsException.class,
                        refusal -> assertThat(refusal.advice()).contains(full + " has 64 MB"));
    }

    @Test
    void withAnOutsideKafkaAFullDiskRefusesNothing() {
        assertThatCode(new DiskReserve(new ClusterHome(home), folder -> 0)::checkRoomForJobs)
                .doesNotThrowAnyException();
    }
}
