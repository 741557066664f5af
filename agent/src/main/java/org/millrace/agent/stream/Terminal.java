package org.millrace.agent.stream;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.Arrays;
import org.millrace.model.stream.StreamReply;
import org.millrace.model.stream.StreamRequest;

/** The agent's end of an interactive job's terminal. It keeps what it last handed out, for a request that is repeated. */
final class Terminal implements AutoCloseable {
    // The block that terminal.c reads.
    private static final int BLOCK_BYTES = 256;
    private static final int KEYS_IN_A_BLOCK = 251;

    private static final int PIECE_BYTES = 64 << 10;
    private static final long LOOK_EVERY_MILLIS = 200;

    private final String session;
    private final SocketChannel keeper;
    private final Selector readable;
    private ByteBuffer unsent = ByteBuffer.allocate(0);
    private long keysTaken;
    private byte[] shown = {};
    private long shownFrom;
    private boolean ended;

    Terminal(Path socket, String session) throws IOException {
        this.session = session;
        keeper = SocketChannel.open(UnixDomainSocketAddress.of(socket));
        readable = Selector.open();
        keeper.configureBlocking(false).register(readable, SelectionKey.OP_READ);
    }

    boolean belongsTo(String other) {
        return session.equals(other);
    }

    StreamReply read(long from) throws IOException {
        Patience patience = new Patience();
        StreamReply reply = readNow(from);
        while (reply.state() == StreamReply.State.OPEN && reply.output().length == 0 && patience.isLeft()) {
            readable.select(key -> {}, LOOK_EVERY_MILLIS);
            reply = readNow(from);
        }
        return reply;
    }

    private synchronized StreamReply readNow(long from) {
        flush();
        if (from == shownFrom + shown.length) {
            ByteBuffer piece = ByteBuffer.allocate(PIECE_BYTES);
            try {
                ended = ended || keeper.read(piece) < 0;
            } catch (IOException reset) {
                ended = true;
            }
            shownFrom = from;
            shown = Arrays.copyOf(piece.array(), piece.position());
        }
        byte[] output = from == shownFrom ? shown : new byte[0];
        // A request for any other position has been overtaken by its own repeat, and nobody waits for it.
        boolean over = from != shownFrom || (ended && output.length == 0);
        return StreamReply.of(over ? StreamReply.State.ENDED : StreamReply.State.OPEN, from + output.length, output);
    }

    /** Takes all the keys, or none while the job has not read the earlier ones. */
    StreamReply write(StreamRequest.WriteTerminal request) throws InterruptedException {
        Patience patience = new Patience();
        boolean taken = offer(request);
        while (!taken && patience.pause()) {
            taken = offer(request);
        }
        return StreamReply.of(
                StreamReply.State.OPEN, request.from() + (taken ? request.keys().length : 0), new byte[0]);
    }

    private synchronized boolean offer(StreamRequest.WriteTerminal request) {
        flush();
        if (unsent.hasRemaining()) {
            return false;
        }
        byte[] keys = request.keys();
        int at = (int) Math.max(0, Math.min(keys.length, keysTaken - request.from()));
        keysTaken += keys.length - at;
        unsent = ByteBuffer.allocate((keys.length / KEYS_IN_A_BLOCK + 1) * BLOCK_BYTES)
                .order(ByteOrder.nativeOrder());
        do {
            int count = Math.min(KEYS_IN_A_BLOCK, keys.length - at);
            unsent.putShort((short) request.rows())
                    .putShort((short) request.columns())
                    .put((byte) count);
            unsent.put(keys, at, count).put(new byte[KEYS_IN_A_BLOCK - count]);
            at += count;
        } while (at < keys.length);
        unsent.flip();
        flush();
        return true;
    }

    private void flush() {
        try {
            if (unsent.hasRemaining()) {
                keeper.write(unsent);
            }
        } catch (IOException keeperHasEnded) {
            unsent.position(unsent.limit());
        }
    }

    /** The keeper then hangs up. */
    @Override
    public void close() throws IOException {
        try (readable) {
            keeper.close();
        }
    }
}
