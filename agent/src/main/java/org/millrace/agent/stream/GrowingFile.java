package org.millrace.agent.stream;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;

/** A file in the spool that a job appends to. One that is missing is empty. */
record GrowingFile(Path path) {
    private static final int PIECE_BYTES = 256 << 10;

    /** The next piece. A full one ends with a line if it can, so that pieces from several hosts mix by lines. */
    byte[] read(long from) throws IOException {
        byte[] piece = read(from, PIECE_BYTES);
        int end = piece.length;
        while (piece.length == PIECE_BYTES && end > 0 && piece[end - 1] != '\n') {
            end--;
        }
        return end == 0 ? piece : Arrays.copyOf(piece, end);
    }

    private byte[] read(long from, int most) throws IOException {
        try (SeekableByteChannel file = Files.newByteChannel(path)) {
            ByteBuffer piece = ByteBuffer.allocate((int) Math.max(0, Math.min(most, file.size() - from)));
            int count = piece.hasRemaining() ? file.position(from).read(piece) : 0;
            return Arrays.copyOf(piece.array(), Math.max(0, count));
        } catch (NoSuchFileException absent) {
            return new byte[0];
        }
    }

    long size() {
        return path.toFile().length();
    }

    long startOfLastLines(int lines) throws IOException {
        if (lines == 0) {
            return size();
        }
        int left = lines;
        // The last byte belongs to the last line, even if it is a newline.
        for (long end = size() - 1; end > 0; end -= PIECE_BYTES) {
            long start = Math.max(0, end - PIECE_BYTES);
            byte[] piece = read(start, (int) (end - start));
            for (int at = piece.length - 1; at >= 0; at--) {
                if (piece[at] == '\n' && --left == 0) {
                    return start + at + 1;
                }
            }
        }
        return 0;
    }
}
