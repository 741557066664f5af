package org.millrace.model.error;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

class ErrorNumbersTest {
    @Test
    void eachIsItsOwnAndNoneMakesAnExitStatusOfZero() {
        assertThat(Arrays.stream(PbsError.values()).map(PbsError::code))
                .doesNotHaveDuplicates()
                .noneMatch(code -> code % 256 == 0);
    }
}
