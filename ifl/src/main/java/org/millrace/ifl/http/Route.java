package org.millrace.ifl.http;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.ClusterHome;

/** The way to a gateway: a local cluster's socket, or a URL with a token. */
public final class Route implements AutoCloseable {
    private final URI base;
    private final @Nullable String token;
    private final @Nullable ClusterHome home;
    private final @Nullable SocketPath socket;

    private Route(URI base, @Nullable String token, @Nullable ClusterHome home, @Nullable SocketPath socket) {
        this.base = base;
        this.token = token;
        this.home = home;
        this.socket = socket;
    }

    public static Route to(ClusterHome home) {
        try {
            return new Route(URI.create("http://localhost"), null, home, SocketPath.to(home.gatewaySocket()));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public static Route to(URI url, String token) {
        return new Route(url, token, null, null);
    }

    URI base() {
        return base;
    }

    Optional<String> token() {
        return Optional.ofNullable(token);
    }

    Optional<Path> socket() {
        return Optional.ofNullable(socket).map(SocketPath::path);
    }

    String serverName() {
        return home == null ? base.getAuthority() : home.serverName();
    }

    /** False if the cluster was shut down or never started. */
    boolean isWorthWaitingFor() {
        return home == null || Files.exists(home.expectedUpFile());
    }

    @Override
    public void close() throws IOException {
        if (socket != null) {
            socket.close();
        }
    }
}
