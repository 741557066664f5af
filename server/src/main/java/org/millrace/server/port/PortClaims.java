package org.millrace.server.port;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.StandardProtocolFamily;
import java.nio.channels.SocketChannel;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;

/**
 * Loopback ports that were found free, and that no other start on this machine may choose until this is closed.
 *
 * <p>Seconds pass between choosing a port and listening on it, which another process may be the one to do. So a claim
 * cannot be the port itself. It is the same number on another loopback address, which the kernel gives to one socket at
 * a time and takes back if its process dies. That also keeps off programs that listen on every address.
 */
public final class PortClaims implements AutoCloseable {
    private static final String CLAIMS_ADDRESS = "127.0.0.2";
    private static final int TRIES = 200;

    /** Both lie below the kernel's range for outgoing connections, one of which could take a port that is not in use. */
    public enum Range {
        SERVERS(10_000, 20_000),
        BROKERS(20_000, 32_000);

        private final int first;
        private final int limit;

        Range(int first, int limit) {
            this.first = first;
            this.limit = limit;
        }
    }

    private final List<SocketChannel> claims = new ArrayList<>();

    /** @throws IOException with the reason why the port cannot be had */
    public void claim(int port) throws IOException {
        SocketChannel claim = SocketChannel.open(StandardProtocolFamily.INET);
        try {
            if (hasClaimsAddress()) {
                claim.bind(new InetSocketAddress(CLAIMS_ADDRESS, port));
            }
            new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
        } catch (IOException taken) {
            claim.close();
            throw taken;
        }
        claims.add(claim);
    }

    /** A loopback may have been given only its first address. Starts then go without claims. */
    private static boolean hasClaimsAddress() throws IOException {
        try (SocketChannel probe = SocketChannel.open(StandardProtocolFamily.INET)) {
            probe.bind(new InetSocketAddress(CLAIMS_ADDRESS, 0));
            return true;
        } catch (BindException absent) {
            return false;
        }
    }

    /** @param last the port of the last start, which is kept if it is free, or 0 if there was none */
    public int claimAny(Range range, int last) throws IOException {
        if (last != 0 && tryClaim(last)) {
            return last;
        }
        for (int port : new SecureRandom().ints(TRIES, range.first, range.limit).toArray()) {
            if (tryClaim(port)) {
                return port;
            }
        }
        throw new BindException("no loopback port from " + range.first + " to " + range.limit + " is free");
    }

    private boolean tryClaim(int port) throws IOException {
        try {
            claim(port);
            return true;
        } catch (BindException taken) {
            return false;
        }
    }

    @Override
    public void close() throws IOException {
        for (SocketChannel claim : claims) {
            claim.close();
        }
    }
}
