package org.millrace.server.http;

import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.RoutesConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.function.Consumer;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.unixdomain.server.UnixDomainServerConnector;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.http.SocketPath;

/** Serves the same routes on a unix socket that is open to all local users, and on a port if there is one. */
public final class HttpListener implements AutoCloseable {
    private final Javalin javalin;
    private final SocketPath socket;

    public HttpListener(Path socketFile, @Nullable TcpPort port, ConnectionCap cap, Consumer<RoutesConfig> routes)
            throws IOException {
        Files.deleteIfExists(socketFile);
        SocketPath path = SocketPath.to(socketFile);
        socket = path;
        javalin = Javalin.create(config -> {
            config.startup.showJavalinBanner = false;
            config.startup.showOldJavalinVersionWarning = false;
            config.startup.startupWatcherEnabled = false;
            config.http.compressionStrategy = CompressionStrategy.NONE;
            config.http.prefer405over404 = true;
            config.jetty.modifyServer(cap::applyTo);
            config.jetty.modifyServer(server -> server.setErrorHandler(Problems::replyUnparsed));
            // The brackets of an array's id are seldom escaped.
            config.jetty.modifyHttpConfiguration(http -> http.setUriCompliance(
                    UriCompliance.RFC3986.with("brackets", UriCompliance.Violation.ILLEGAL_PATH_CHARACTERS)));
            config.jetty.threadPool = new QueuedThreadPool(500, 4);
            if (port != null) {
                config.jetty.addConnector(port::connector);
            }
            config.jetty.addConnector((server, http) -> {
                UnixDomainServerConnector connector =
                        new UnixDomainServerConnector(server, 1, 1, new HttpConnectionFactory(http));
                connector.setUnixDomainPath(path.path());
                return connector;
            });
            Problems.addTo(config.routes);
            routes.accept(config.routes);
        });
        try {
            javalin.start();
        } catch (RuntimeException failure) {
            socket.close();
            throw new IOException(
                    "cannot listen on " + (port == null ? "" : port + " and ") + socketFile + ": "
                            + rootCause(failure).getMessage(),
                    failure);
        }
        Files.setPosixFilePermissions(socketFile, PosixFilePermissions.fromString("rw-rw-rw-"));
    }

    private static Throwable rootCause(Throwable failure) {
        return failure.getCause() == null ? failure : rootCause(failure.getCause());
    }

    @Override
    public void close() throws IOException {
        javalin.stop();
        socket.close();
    }
}
