package org.millrace.tools.simulate.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import org.millrace.ifl.Ifl;
import org.millrace.model.Limits;
import org.millrace.model.config.ObjectKind;
import org.millrace.tools.LaunchException;

/**
 * Input for {@code qmgr}.
 *
 * @param source where it is from, for messages
 */
public record Directives(String source, String text) {
    public static final Directives NONE = new Directives("", "");

    public static Directives read(Path file) {
        try (InputStream in = new FileInputStream(file.toFile())) {
            String text = new String(in.readNBytes(Limits.SCRIPT_BYTES + 1), UTF_8);
            if (text.isBlank()) {
                throw new LaunchException(file + " is empty, and should hold qmgr directives");
            }
            return new Directives(file.toString(), text);
        } catch (IOException failure) {
            throw new LaunchException("cannot read " + failure.getMessage());
        }
    }

    /** What would make a cluster's settings and nodes again. */
    public static Directives of(Ifl pbs) {
        String source =
                "the configuration of " + pbs.status(ObjectKind.SERVER).get(0).name();
        return new Directives(
                source,
                DirectiveRun.run(new Directives(source, "print server\nprint node @default\n"), pbs, Instant.now()));
    }
}
