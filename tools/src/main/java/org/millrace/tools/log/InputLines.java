package org.millrace.tools.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Splits a stream into lines, and never holds more of one than a limit. */
final class InputLines {
    /** @param text null if the line was too long */
    record Line(long number, @Nullable String text) {}

    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private final InputStream in;
    private final int mostBytes;
    private final byte[] block = new byte[64 << 10];
    private int position;
    private int filled;
    private long number;

    InputLines(InputStream in, int mostBytes) {
        this.in = in;
        this.mostBytes = mostBytes;
    }

    /** The next line that is not blank. */
    Optional<Line> next() throws IOException {
        while (fill()) {
            Line line = read();
            if (line.text() == null || !line.text().isBlank()) {
                return Optional.of(line);
            }
        }
        return Optional.empty();
    }

    private Line read() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        long length = 0;
        boolean ended = false;
        while (!ended && fill()) {
            int start = position;
            while (position < filled && block[position] != '\n') {
                position++;
            }
            length += position - start;
            if (length <= mostBytes) {
                bytes.write(block, start, position - start);
            }
            ended = position < filled;
            position += ended ? 1 : 0;
        }
        number++;
        if (length > mostBytes) {
            return new Line(number, null);
        }
        String text = bytes.toString(UTF_8);
        return new Line(number, text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text);
    }

    private boolean fill() throws IOException {
        if (position == filled) {
            position = 0;
            filled = Math.max(0, in.read(block));
        }
        return position < filled;
    }
}
