package org.millrace.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CurrentValuesTest {
    @TempDir
    Path spool;

    @Test
    void aHostStatesItsValuesInAFileOrStatesNone() throws IOException {
        assertThat(CurrentValues.in(spool)).isEmpty();

        Files.writeString(spool.resolve("current"), "# written at boot\naoe=sles+flat\n\nbios=a=b\n");

        assertThat(CurrentValues.in(spool)).isEqualTo(Map.of("current_aoe", "sles+flat", "current_bios", "a=b"));
    }

    @Test
    void aBadLineIsNamed() throws IOException {
        Files.writeString(spool.resolve("current"), "aoe=sles\nflat\n");

        assertThatThrownBy(() -> CurrentValues.in(spool)).hasMessageMatching("line 2 of .*current is not NAME=VALUE");
    }
}
