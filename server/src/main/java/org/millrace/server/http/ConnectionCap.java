package org.millrace.server.http;

import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.component.LifeCycle;
import org.millrace.model.config.Config;
import org.millrace.server.identity.LocalAccounts;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Closes new connections beyond the server's limits. Its own account can always get in, on the unix socket. */
public final class ConnectionCap implements Connection.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(ConnectionCap.class);
    private static final long SECONDS_BETWEEN_WARNINGS = 60;

    private final Supplier<Config> config;
    private final String ownAccount = LocalAccounts.ownName();
    private final Map<Connection, String> clients = new HashMap<>();
    private final Map<String, Integer> counts = new HashMap<>();
    private Instant nextWarning = Instant.MIN;

    public ConnectionCap(Supplier<Config> config) {
        this.config = config;
    }

    /** Connectors may still be added until the server starts. */
    void applyTo(Server server) {
        server.addEventListener(new LifeCycle.Listener() {
            @Override
            public void lifeCycleStarting(LifeCycle starting) {
                server.addBeanToAllConnectors(ConnectionCap.this);
            }
        });
    }

    @Override
    public void onOpened(Connection connection) {
        EndPoint socket = connection.getEndPoint();
        // With TLS, a second connection lies on top of the one that has the socket.
        if (!(socket.getTransport() instanceof SocketChannel)) {
            return;
        }
        Optional<String> user = Peer.userAt(socket);
        if (user.filter(ownAccount::equals).isEmpty()
                && !take(connection, user.map(name -> "user " + name).orElseGet(() -> addressOf(socket)))) {
            socket.close();
        }
    }

    private static String addressOf(EndPoint socket) {
        return socket.getRemoteSocketAddress() instanceof InetSocketAddress remote
                ? remote.getAddress().getHostAddress()
                : "a client that has left";
    }

    private synchronized boolean take(Connection connection, String client) {
        if (isReached("max_connections", clients.size(), client)
                || isReached("max_client_connections", counts.getOrDefault(client, 0), client)) {
            return false;
        }
        clients.put(connection, client);
        counts.merge(client, 1, Integer::sum);
        return true;
    }

    private boolean isReached(String limit, int open, String client) {
        boolean reached = open >= config.get().server().number(limit).orElse(Long.MAX_VALUE);
        if (reached && Instant.now().isAfter(nextWarning)) {
            nextWarning = Instant.now().plusSeconds(SECONDS_BETWEEN_WARNINGS);
            LOG.warn("Closed a connection from {}: {} is reached, with {} open", client, limit, open);
        }
        return reached;
    }

    @Override
    public synchronized void onClosed(Connection connection) {
        String client = clients.remove(connection);
        if (client != null) {
            counts.computeIfPresent(client, (name, count) -> count == 1 ? null : count - 1);
        }
    }
}
