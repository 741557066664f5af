package org.millrace.ifl.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A path to a unix socket that is short enough to bind or connect to, by way of a link if need be. */
public final class SocketPath implements AutoCloseable {
    private static final int LONGEST_BYTES = 100;

    private final Path path;
    private final @Nullable Path link;

    private SocketPath(Path path, @Nullable Path link) {
        this.path = path;
        this.link = link;
    }

    public static SocketPath to(Path socket) throws IOException {
        if (socket.toString().getBytes(UTF_8).length <= LONGEST_BYTES) {
            return new SocketPath(socket, null);
        }
        Path link = Files.createSymbolicLink(Path.of("/tmp", "millrace-" + UUID.randomUUID()), socket.getParent());
        return new SocketPath(link.resolve(socket.getFileName()), link);
    }

    public Path path() {
        return path;
    }

    @Override
    public void close() throws IOException {
        if (link != null) {
            Files.deleteIfExists(link);
        }
    }
}
