package org.millrace.tools.launcher.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.millrace.ifl.http.SocketPath;
import org.millrace.model.error.PbsException;
import org.millrace.tools.LaunchException;
import org.millrace.tools.host.LocalListener;
import org.millrace.tools.launcher.home.HomeFolder;
import org.slf4j.LoggerFactory;

/**
 * How {@code millrace} talks to a running daemon. A request is a verb and one argument, with a blank between. The
 * answer is a sign for success or failure, then the text to print.
 */
public final class ControlSocket {
    public enum Request {
        STATUS,
        URL,
        DOWN,
        RESTART_AGENT,
        KAFKA_CONFIG,
        SHARDS,
        /** The names of the stores that this machine's servers hold. */
        LOCAL_STORES,
        STORE_PAGE,
        PING
    }

    private static final int MOST_REQUEST_BYTES = 4096;
    private static final Duration TIME_TO_PING = Duration.ofSeconds(3);
    private static final String SUCCESS = "+";
    private static final String FAILURE = "-";

    private ControlSocket() {}

    /** Asks any of the home's servers. Nothing if none listens, or if it does not answer in time. */
    public static Optional<String> ask(HomeFolder home, Request request, String argument, Duration patience) {
        List<Path> sockets = home.shared().localServers().keySet().stream()
                .map(home::controlSocket)
                .toList();
        return sockets.stream()
                .filter(socket -> sockets.size() == 1
                        || ask(socket, Request.PING, "", TIME_TO_PING).isPresent())
                .findFirst()
                .flatMap(socket -> ask(socket, request, argument, patience));
    }

    public static Optional<String> ask(Path socket, Request request, String argument, Duration patience) {
        String answer;
        try (SocketPath address = SocketPath.to(socket);
                SocketChannel daemon = SocketChannel.open(UnixDomainSocketAddress.of(address.path()))) {
            daemon.write(ByteBuffer.wrap((request + " " + argument).getBytes(UTF_8)));
            daemon.shutdownOutput();
            CompletableFuture.delayedExecutor(patience.toSeconds(), TimeUnit.SECONDS)
                    .execute(() -> giveUp(daemon));
            answer = new String(Channels.newInputStream(daemon).readAllBytes(), UTF_8);
        } catch (IOException unreachable) {
            return Optional.empty();
        }
        if (answer.startsWith(FAILURE)) {
            throw new LaunchException(answer.substring(1));
        }
        return answer.isEmpty() ? Optional.empty() : Optional.of(answer.substring(1));
    }

    private static void giveUp(SocketChannel daemon) {
        try {
            daemon.close();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Listens for as long as the process lives. */
    static void serve(Path socket, ControlRequests requests) throws IOException {
        LocalListener.start(socket, peer -> {
            String[] words = new String(peer.in().readNBytes(MOST_REQUEST_BYTES), UTF_8).split(" ", 2);
            peer.requestReceived();
            String answer = answer(requests, peer.user(), words);
            boolean stopping = answer.startsWith(SUCCESS) && words[0].equals(Request.DOWN.name());
            try {
                peer.out().write(answer.getBytes(UTF_8));
            } finally {
                if (stopping) {
                    requests.stop();
                }
            }
            while (stopping) {
                // The connection ends with the process, which tells the asker that the home is free.
                LockSupport.park();
            }
        });
    }

    private static String answer(ControlRequests requests, String user, String[] words) {
        Optional<Request> request = Stream.of(Request.values())
                .filter(known -> known.name().equals(words[0]) && words.length == 2)
                .findFirst();
        if (request.isEmpty()) {
            return FAILURE + "the running daemon does not know this request. It may be of another release.";
        }
        try {
            return SUCCESS + requests.answer(request.get(), words[1], user);
        } catch (LaunchException | PbsException refusal) {
            return FAILURE + refusal.getMessage();
        } catch (IOException | InterruptedException | RuntimeException fault) {
            LoggerFactory.getLogger(ControlSocket.class).error("{} failed", request.get(), fault);
            return FAILURE + LaunchException.describe(fault);
        }
    }
}
