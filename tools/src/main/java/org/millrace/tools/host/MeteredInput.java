package org.millrace.tools.host;

import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.Semaphore;

/**
 * A connection's input, charged to its user's allowance until it is closed. What a daemon has read it may be holding in
 * memory, and running out of that would stop the cluster for everyone.
 */
final class MeteredInput extends InputStream {
    /** So that a user's large calls do not keep out their small ones. */
    static final int FREE_BYTES = 32 << 10;

    private final InputStream in;
    private final Semaphore allowance;
    private int free = FREE_BYTES;
    private int charged;

    /** @param allowance a permit for each byte, shared by one user's connections */
    MeteredInput(InputStream in, Semaphore allowance) {
        this.in = in;
        this.allowance = allowance;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    /** Past the allowance the connection is cut, which makes its relay try again. */
    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        int count = in.read(bytes, offset, length);
        int due = Math.max(0, count - free);
        free -= Math.max(0, count) - due;
        if (!allowance.tryAcquire(due)) {
            in.close();
            throw new IOException("one user's calls hold too much memory");
        }
        charged += due;
        return count;
    }

    @Override
    public void close() throws IOException {
        allowance.release(charged);
        charged = 0;
        in.close();
    }
}
