package org.millrace.tools.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;

/** One message between the relay and a host: a type byte, a 32-bit big-endian length, and the payload. */
record Frame(char type, byte[] payload) {
    /** From the relay, first: a {@link Hello}. */
    static final char HELLO = 'H';
    /** From the relay, alone on a connection: the host sends it back if it is still worth waiting for. */
    static final char PING = 'G';

    /** From the relay, second: the payloads of every {@link #RESULT} that earlier hosts sent it. */
    static final char RESULTS = 'M';
    /** From the relay: what was read, or nothing after a write. */
    static final char DATA = 'D';
    /** From the relay: why a read or write failed. */
    static final char FAILURE = 'F';

    /** From the relay, last, after a {@link #RECALL}: a signal has ended it, so no replay follows. */
    static final char INTERRUPTED = 'I';

    /** Text for standard output. The relay holds it until {@link #FLUSH} or {@link #EXIT}. */
    static final char OUTPUT = '1';

    static final char ERROR_OUTPUT = '2';
    static final char FLUSH = 'P';
    /** A limit and, unless standard input is meant, a path. Each ends with a zero byte. */
    static final char READ = 'R';
    /** A path, a zero byte, and the content. */
    static final char WRITE = 'W';
    /** A change is about to be asked for, so a failure from here on leaves its outcome unknown. */
    static final char CHANGING = 'C';
    /** The outcome of a change, for the relay to keep. */
    static final char RESULT = 'K';
    /** The id of a job that the relay is to delete if a signal ends it. */
    static final char OWNS_JOB = 'O';
    /** The command waits for a job, so silence is no sign of an outage. */
    static final char WAITING = 'A';
    /** Ignored. Sending it fails if the relay has gone. */
    static final char PROBE = 'N';
    /** The host cannot reach the cluster, for the reason given. */
    static final char TRY_AGAIN = 'T';
    /** The command needs the caller's terminal. */
    static final char RUN_YOURSELF = 'J';
    /** Answered with the last {@link #BOOKMARK}, or with nothing. */
    static final char RECALL = 'L';

    /** The relay prints what it holds and keeps the payload. A replay begins there. */
    static final char BOOKMARK = 'B';

    /** The relay's caller is to go on, while the command does too. */
    static final char DETACH = 'Z';

    /** One byte: the exit status. */
    static final char EXIT = 'X';

    /** Memory is taken as bytes arrive, never on the word of the length. */
    static Frame read(DataInputStream in, int mostBytes) throws IOException {
        char type = (char) in.readUnsignedByte();
        int size = in.readInt();
        if (size < 0 || size > mostBytes) {
            throw new ProtocolException("a frame of " + Integer.toUnsignedString(size) + " bytes is too large");
        }
        byte[] payload = in.readNBytes(size);
        if (payload.length < size) {
            throw new EOFException();
        }
        return new Frame(type, payload);
    }

    byte[] payloadOf(char expectedType) throws ProtocolException {
        if (type != expectedType) {
            throw new ProtocolException("expected a frame of type " + expectedType + ", not " + (int) type);
        }
        return payload;
    }

    String text() {
        return new String(payload, UTF_8);
    }
}
