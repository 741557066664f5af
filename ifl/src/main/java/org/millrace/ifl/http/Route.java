package org.millrace.ifl.http;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.ClusterHome;

/** The ways to a cluster: the sockets in a local home folder, or servers' URLs with a token. */
public final class Route implements AutoCloseable {
    private final List<URI> urls;
    private final @Nullable String token;
    private final @Nullable SSLContext trust;
    private final @Nullable ClusterHome home;
    private final @Nullable SocketPath anySocket;
    private final boolean waits;

    private Route(
            List<URI> urls,
            @Nullable String token,
            @Nullable SSLContext trust,
            @Nullable ClusterHome home,
            @Nullable SocketPath anySocket,
            boolean waits) {
        this.urls = urls;
        this.token = token;
        this.trust = trust;
        this.home = home;
        this.anySocket = anySocket;
        this.waits = waits;
    }

    public static Route to(ClusterHome home) {
        try {
            return new Route(List.of(), null, null, home, SocketPath.to(home.gatewaySocket(65_535)), true);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public static Route to(List<URI> urls, String token) {
        if (urls.isEmpty()) {
            throw new IllegalArgumentException("no server's URL is given");
        }
        return new Route(List.copyOf(urls), token, null, null, null, true);
    }

    /** For servers whose certificates this JVM does not trust by itself. */
    public Route trusting(SSLContext context) {
        return new Route(urls, token, context, home, anySocket, waits);
    }

    /** Each server is tried once, for a caller that sees to repeats itself. */
    public Route withoutWaiting() {
        return new Route(urls, token, trust, home, anySocket, false);
    }

    /** As they are now: local servers come and go. */
    List<Door> doors() {
        if (home == null || anySocket == null) {
            return urls.stream().map(Door::at).toList();
        }
        List<Door> doors = new ArrayList<>();
        Path shortPath = anySocket.path();
        home.localServers()
                .forEach((port, id) -> doors.add(Door.local(
                        id, shortPath.resolveSibling(home.gatewaySocket(port).getFileName()))));
        if (Files.exists(home.agentSocket())) {
            doors.add(Door.local("", shortPath.resolveSibling(home.agentSocket().getFileName())));
        }
        return doors;
    }

    Optional<String> token() {
        return Optional.ofNullable(token);
    }

    Optional<SSLContext> trust() {
        return Optional.ofNullable(trust);
    }

    String serverName() {
        return home == null ? urls.get(0).getAuthority() : home.serverName();
    }

    /** False if the cluster was shut down or never started. */
    boolean isWorthWaitingFor() {
        return waits && (home == null || Files.exists(home.expectedUpFile()));
    }

    @Override
    public void close() throws IOException {
        if (anySocket != null) {
            anySocket.close();
        }
    }
}
