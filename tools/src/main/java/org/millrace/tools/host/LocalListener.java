package org.millrace.tools.host;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import jdk.net.ExtendedSocketOptions;
import org.millrace.ifl.http.SocketPath;
import org.millrace.server.thread.DaemonThreads;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A unix socket that any local user may connect to. Each connection has a thread, and the kernel names its user. */
public final class LocalListener implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LocalListener.class);
    private static final int BACKLOG = 1024;
    private static final int MOST_CONNECTIONS_PER_USER = 4096;
    /** At least room for the largest call, and at most a small part of the heap. */
    private static final int MOST_BYTES_PER_USER =
            (int) Math.max(96 << 20, Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 32));

    private static final Duration TIME_TO_ASK = Duration.ofSeconds(30);
    private static final Duration TIME_TO_FINISH = Duration.ofSeconds(1);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(100);

    /** Serves one connection, which is closed afterwards. */
    public interface Handler {
        void serve(Peer peer) throws IOException;
    }

    /** One connection. It is cut if the request is slow to arrive. */
    public record Peer(String user, InputStream in, OutputStream out, Future<?> cutOff) {
        public void requestReceived() {
            cutOff.cancel(false);
        }
    }

    private final Path socket;
    private final ServerSocketChannel channel;
    private final Handler handler;
    private final ExecutorService threads;
    private final ScheduledThreadPoolExecutor timer;
    private final Set<SocketChannel> connections = ConcurrentHashMap.newKeySet();
    private final Map<String, Semaphore> placesByUser = new ConcurrentHashMap<>();

    private final Map<String, Semaphore> bytesByUser = new ConcurrentHashMap<>();

    private LocalListener(Path socket, ServerSocketChannel channel, Handler handler) {
        this.socket = socket;
        this.channel = channel;
        this.handler = handler;
        ThreadFactory factory = DaemonThreads.named(socket.getFileName().toString());
        threads = Executors.newCachedThreadPool(factory);
        timer = new ScheduledThreadPoolExecutor(1, factory);
        timer.setRemoveOnCancelPolicy(true);
    }

    /** Replaces any socket that a dead daemon left at this path. */
    public static LocalListener start(Path socket, Handler handler) throws IOException {
        Files.deleteIfExists(socket);
        ServerSocketChannel channel = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        try (SocketPath address = SocketPath.to(socket)) {
            channel.bind(UnixDomainSocketAddress.of(address.path()), BACKLOG);
            Files.setPosixFilePermissions(socket, PosixFilePermissions.fromString("rw-rw-rw-"));
        } catch (IOException failure) {
            channel.close();
            throw failure;
        }
        LocalListener listener = new LocalListener(socket, channel, handler);
        listener.threads.execute(listener::acceptAll);
        return listener;
    }

    private void acceptAll() {
        while (channel.isOpen()) {
            try {
                handOff(channel.accept());
            } catch (IOException | RuntimeException failure) {
                if (channel.isOpen()) {
                    LOG.warn("Cannot accept a connection on {}: {}", socket, failure.toString());
                    LockSupport.parkNanos(PAUSE_AFTER_FAILURE.toNanos());
                }
            }
        }
    }

    private void handOff(SocketChannel connection) {
        connections.add(connection);
        try {
            threads.execute(() -> serve(connection));
        } catch (OutOfMemoryError noThread) {
            // The system's limit on threads is reported this way. Jobs count against it too, so it passes.
            connections.remove(connection);
            cut(connection);
            throw new RejectedExecutionException(noThread);
        }
    }

    private void serve(SocketChannel connection) {
        Future<?> cutOff = timer.schedule(() -> cut(connection), TIME_TO_ASK.toSeconds(), TimeUnit.SECONDS);
        try (connection) {
            String user = connection
                    .getOption(ExtendedSocketOptions.SO_PEERCRED)
                    .user()
                    .getName();
            Semaphore places = placesByUser.computeIfAbsent(user, name -> new Semaphore(MOST_CONNECTIONS_PER_USER));
            if (places.tryAcquire()) {
                Semaphore bytes = bytesByUser.computeIfAbsent(user, name -> new Semaphore(MOST_BYTES_PER_USER));
                try (InputStream in = new MeteredInput(Channels.newInputStream(connection), bytes)) {
                    handler.serve(new Peer(user, in, Channels.newOutputStream(connection), cutOff));
                } finally {
                    places.release();
                }
            }
        } catch (IOException failure) {
            LOG.debug("A connection on {} ended early", socket, failure);
        } finally {
            cutOff.cancel(false);
            connections.remove(connection);
        }
    }

    private void cut(SocketChannel connection) {
        try {
            connection.close();
        } catch (IOException failure) {
            LOG.debug("Cannot close a connection on {}", socket, failure);
        }
    }

    /** Gives the connections that are being served a moment to finish. */
    @Override
    public void close() {
        try {
            channel.close();
            Files.deleteIfExists(socket);
            threads.shutdown();
            threads.awaitTermination(TIME_TO_FINISH.toMillis(), TimeUnit.MILLISECONDS);
        } catch (IOException failure) {
            LOG.warn("Cannot remove {}", socket, failure);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        connections.forEach(this::cut);
        timer.shutdownNow();
    }
}
