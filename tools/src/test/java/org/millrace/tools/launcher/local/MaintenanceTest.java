package org.millrace.tools.launcher.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class MaintenanceTest {
    @Test
    void aClusterIsStartedAgainAfterWorkThatFailed() {
        AtomicBoolean started = new AtomicBoolean();

        assertThatThrownBy(() -> Maintenance.thenRestart(failing("disk full"), () -> started.set(true)))
                .hasMessage("disk full");
        assertThat(started).isTrue();
    }

    @Test
    void aFailedStartDoesNotHideWhyTheWorkFailed() {
        assertThatThrownBy(() -> Maintenance.thenRestart(failing("could not be undone."), failing("port in use")))
                .hasMessage("could not be undone.\nBesides, the cluster did not start again: port in use");
    }

    @Test
    void aFailedStartDoesNotPassForFailedWork() {
        assertThatThrownBy(() -> Maintenance.thenRestart(() -> {}, failing("port in use")))
                .hasMessage("the work is done, but the cluster did not start again: port in use");
    }

    private static Maintenance.Stage failing(String message) {
        return () -> {
            throw new IOException(message);
        };
    }
}
