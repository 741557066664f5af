package org.millrace.schemas.topic;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.apache.avro.SchemaFormatter;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The {@code .avsc} files are what programs in other languages see. {@code -Dupdate} rewrites them. A release copies
 * them to {@code avro/released/VERSION}, and from then on every schema must read what that version wrote.
 */
class SchemaFilesTest {
    private static final Path FOLDER = Path.of("avro");

    static Set<String> names() {
        return Codecs.all().keySet();
    }

    @BeforeAll
    static void rewriteIfAsked() throws IOException {
        if (System.getProperty("update") != null) {
            for (String name : names()) {
                Schema schema = Codecs.all().get(name).schema();
                Files.writeString(FOLDER.resolve(name + ".avsc"), SchemaFormatter.format("json/pretty", schema) + "\n");
            }
        }
    }

    @ParameterizedTest
    @MethodSource("names")
    void theFileIsCurrent(String name) throws IOException {
        Schema schema = Codecs.all().get(name).schema();
        Path file = FOLDER.resolve(name + ".avsc");

        assertThat(parse(file).equals(schema))
                .as("%s is current; -Dupdate rewrites it", file)
                .isTrue();
    }

    @ParameterizedTest
    @MethodSource("names")
    void itReadsEveryPublishedVersion(String name) throws IOException {
        Schema schema = Codecs.all().get(name).schema();
        try (Stream<Path> files = Files.walk(FOLDER)) {
            for (Path file : files.filter(path -> path.endsWith(name + ".avsc")).toList()) {
                assertThat(SchemaCompatibility.checkReaderWriterCompatibility(schema, parse(file))
                                .getResult()
                                .getIncompatibilities())
                        .as("%s", file)
                        .isEmpty();
            }
        }
    }

    private static Schema parse(Path file) throws IOException {
        return new Schema.Parser().parse(Files.readString(file));
    }
}
