package org.millrace.model.attribute;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ReferencePageTest {
    private static final Path PAGE = Path.of("..", "docs", "reference.md");

    @Test
    void pageIsCurrent() throws IOException {
        if (System.getProperty("update") != null) {
            Files.writeString(PAGE, ReferencePage.text());
        }

        assertThat(Files.readString(PAGE))
                .as("docs/reference.md; run this test with -Dupdate to rewrite it")
                .isEqualTo(ReferencePage.text());
    }
}
