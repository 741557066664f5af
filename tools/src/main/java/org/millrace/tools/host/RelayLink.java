package org.millrace.tools.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * A host's connection to one relay. Once it has ended, whatever is sent is dropped, so a command needs no care for a
 * caller that has gone. Only {@link #keep} and {@link #tryAgain} may be called from other threads than the command's.
 */
final class RelayLink {
    private static final byte[] NOTHING = {};
    private static final int MOST_RESULT_BYTES = 64 << 20;
    private static final int LONGEST_FAILURE_BYTES = 1024;

    private final DataInputStream in;
    private final DataOutputStream out;
    private final Queue<byte[]> unsentResults = new ConcurrentLinkedQueue<>();
    private volatile @Nullable String outage;
    private boolean ended;

    RelayLink(InputStream in, OutputStream out) {
        this.in = new DataInputStream(new BufferedInputStream(in));
        this.out = new DataOutputStream(new BufferedOutputStream(out));
    }

    /** Looks at the first frame, and uses it up only if it is a ping. */
    boolean readPing() throws IOException {
        in.mark(1);
        boolean isPing = in.read() == Frame.PING;
        in.reset();
        if (isPing) {
            Frame.read(in, 0);
        }
        return isPing;
    }

    Hello readHello() throws IOException {
        return Hello.read(in);
    }

    byte[] readResults() throws IOException {
        return Frame.read(in, MOST_RESULT_BYTES).payloadOf(Frame.RESULTS);
    }

    /** The result goes ahead of the next frame. Sending it here could block a thread that serves everyone. */
    void keep(byte[] result) {
        unsentResults.add(result);
    }

    /** Ends the link in place of the next frame, so that the relay replays the command. */
    void tryAgain(String reason) {
        outage = reason;
    }

    /** Adds a frame to what the next {@link #send} delivers. */
    void queue(char type, byte[] payload) {
        try {
            while (!ended && !unsentResults.isEmpty()) {
                write(Frame.RESULT, unsentResults.remove());
            }
            String reason = outage;
            if (!ended && reason != null) {
                ended = true;
                write(Frame.TRY_AGAIN, reason.getBytes(UTF_8));
            } else if (!ended) {
                write(type, payload);
            }
        } catch (IOException relayGone) {
            ended = true;
        }
    }

    void send(char type) {
        send(type, NOTHING);
    }

    void send(char type, byte[] payload) {
        queue(type, payload);
        try {
            out.flush();
        } catch (IOException relayGone) {
            ended = true;
        }
    }

    /** Has the relay read or write a file, and returns at most this many bytes. */
    byte[] ask(char type, byte[] request, int mostBytes) throws IOException {
        send(type, request);
        Frame answer;
        try {
            answer = Frame.read(in, Math.max(mostBytes, LONGEST_FAILURE_BYTES));
        } catch (IOException relayGone) {
            ended = true;
            throw new IOException("the caller has gone", relayGone);
        }
        if (answer.type() == Frame.FAILURE) {
            throw new IOException(answer.text());
        }
        return answer.payloadOf(Frame.DATA);
    }

    /** Whether the relay has gone, and said before it did that it was interrupted. */
    boolean readFarewell() {
        try {
            return ended && outage == null && in.read() == Frame.INTERRUPTED;
        } catch (IOException reset) {
            return false;
        }
    }

    boolean hasEnded() {
        return ended || outage != null;
    }

    private void write(char type, byte[] payload) throws IOException {
        out.writeByte(type);
        out.writeInt(payload.length);
        out.write(payload);
    }
}
