package org.millrace.tools.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class MeteredInputTest {
    private final Semaphore allowance = new Semaphore(1000);

    private InputStream call(int bytesPastTheFreeOnes) {
        return new MeteredInput(
                new ByteArrayInputStream(new byte[MeteredInput.FREE_BYTES + bytesPastTheFreeOnes]), allowance);
    }

    @Test
    void oneUsersCallsShareAnAllowanceUntilTheyEnd() throws IOException {
        try (InputStream first = call(1000);
                InputStream second = call(1);
                InputStream small = call(0)) {
            first.readAllBytes();

            assertThatThrownBy(second::readAllBytes).isInstanceOf(IOException.class);
            assertThat(small.readAllBytes()).hasSize(MeteredInput.FREE_BYTES);
        }
        assertThat(allowance.availablePermits()).isEqualTo(1000);
    }
}
