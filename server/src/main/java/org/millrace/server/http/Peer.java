package org.millrace.server.http;

import io.javalin.http.Context;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executor;
import jdk.net.ExtendedSocketOptions;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.util.BufferUtil;

/** The other end of a request's connection. */
public final class Peer {
    private final EndPoint connection;
    private final Executor executor;

    public Peer(Context http) {
        ServletContextRequest request = ServletContextRequest.getServletContextRequest(http.req());
        connection = request.getConnectionMetaData().getConnection().getEndPoint();
        executor = request.getComponents().getExecutor();
    }

    /** The threads that may block in writing to it. */
    public Executor executor() {
        return executor;
    }

    /** Its user, which only a unix socket tells. */
    Optional<String> user() {
        return userAt(connection);
    }

    static Optional<String> userAt(EndPoint connection) {
        try {
            if (connection.getTransport() instanceof SocketChannel channel
                    && channel.getLocalAddress() instanceof UnixDomainSocketAddress) {
                return Optional.of(channel.getOption(ExtendedSocketOptions.SO_PEERCRED)
                        .user()
                        .getName());
            }
            return Optional.empty();
        } catch (IOException gone) {
            return Optional.empty();
        }
    }

    /** Finding out uses up input, so this is only for an answer that is the last on its connection. */
    public boolean hasLeft() {
        try {
            return connection.fill(BufferUtil.allocate(64)) < 0;
        } catch (IOException gone) {
            return true;
        }
    }

    /** How long it may take nothing, or send nothing, before it is disconnected. */
    Duration patience() {
        return Duration.ofMillis(connection.getIdleTimeout());
    }

    void setPatience(Duration patience) {
        connection.setIdleTimeout(patience.toMillis());
    }

    public void disconnect() {
        connection.close();
    }
}
