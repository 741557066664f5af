package org.millrace.tools.setup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PublicFilesTest {
    private static final String PAGE = PublicFiles.ROFF_HEADING + "ours";

    @TempDir
    Path folder;

    private void write(boolean force) throws IOException {
        PublicFiles.writeAll(
                Map.of(folder.resolve("a.1"), PAGE, folder.resolve("b.1"), PAGE),
                force,
                new PrintWriter(Writer.nullWriter()));
    }

    @Test
    void anothersFileStopsAllWritingUnlessItIsForcedAndThenIsKept() throws IOException {
        Files.writeString(folder.resolve("b.1"), "theirs");

        assertThatThrownBy(() -> write(false)).hasMessageContainingAll("b.1", "--force");
        assertThat(folder.resolve("a.1")).doesNotExist();

        write(true);
        write(false);
        assertThat(folder.resolve("b.1")).hasContent(PAGE);
        assertThat(folder.resolve("b.1.before-millrace")).hasContent("theirs");
    }

    @Test
    void aLinkIsKeptAsALinkAndWhatWasKeptIsNeverReplaced() throws IOException {
        Files.createSymbolicLink(folder.resolve("a.1"), Path.of("gone"));
        write(true);
        Files.writeString(folder.resolve("a.1"), "theirs");

        assertThatThrownBy(() -> write(true)).hasMessageContaining("there already is");
        assertThat(folder.resolve("a.1.before-millrace")).isSymbolicLink();
    }
}
