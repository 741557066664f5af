package org.millrace.tools.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SafeguardTest {
    @ParameterizedTest
    @EnumSource
    void isStillWhereTheSuiteLooksForIt(Safeguard safeguard) throws IOException {
        for (Safeguard.Edit edit : safeguard.edits()) {
            assertThat(edit.edited(Path.of(".."))).contains(edit.without()).doesNotContain(edit.with());
        }
    }
}
