package org.millrace.tools.launcher.daemon;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.security.SecureRandom;
import java.util.Collection;
import java.util.stream.IntStream;
import org.millrace.tools.LaunchException;

/** Finds ports to listen on. */
final class Ports {
    // Below the kernel's range for outgoing connections, one of which could take the port while its server is down.
    private static final int FIRST = 10_000;
    private static final int LIMIT = 20_000;
    private static final int TRIES = 200;

    private Ports() {}

    /** @throws IOException with the reason why the port cannot be had */
    static void check(int port) throws IOException {
        new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
    }

    /** The port of the last start if there was one and it is still free, else any that is free and not spoken for. */
    static int free(int last, Collection<Integer> spokenFor) {
        IntStream candidates = IntStream.concat(IntStream.of(last), new SecureRandom().ints(TRIES, FIRST, LIMIT));
        return candidates
                .filter(port -> port != 0 && !spokenFor.contains(port) && isFree(port))
                .findFirst()
                .orElseThrow(() -> new LaunchException("no port from " + FIRST + " to " + LIMIT + " is free."));
    }

    private static boolean isFree(int port) {
        try {
            check(port);
            return true;
        } catch (IOException taken) {
            return false;
        }
    }
}
