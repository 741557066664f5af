package org.millrace.agent.spool;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The account that this process runs as. */
public final class AgentUser {
    public static final long UID = id("Uid:");
    public static final long GID = id("Gid:");

    private AgentUser() {}

    public static boolean isRoot() {
        return UID == 0;
    }

    /** Not from {@link UnixSystem}, which on Java 17 takes a user with no account entry for root. */
    private static long id(String label) {
        try (Stream<String> lines = Files.lines(Path.of("/proc/self/status"), StandardCharsets.ISO_8859_1)) {
            String line =
                    lines.filter(each -> each.startsWith(label)).findFirst().orElseThrow();
            return Long.parseLong(line.split("\\s+")[1]);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
