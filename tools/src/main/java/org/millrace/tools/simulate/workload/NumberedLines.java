package org.millrace.tools.simulate.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;
import org.millrace.tools.LaunchException;
import org.millrace.tools.pbs.status.layout.Printable;

/** Reads a text file, plain or gzip, and says at which line anything goes wrong. */
final class NumberedLines {
    /** A line that cannot be understood. */
    static final class Damaged extends RuntimeException {
        private static final long serialVersionUID = 1;

        Damaged(String cause) {
            super(cause);
        }
    }

    /** An accounting record lists every vnode of its job. */
    private static final int LONGEST_LINE = 8 << 20;

    private NumberedLines() {}

    /** The reader gets each line that is not blank, without the blanks around it. */
    static void read(Path file, Consumer<String> reader) {
        long number = 1;
        try (InputStream raw = new BufferedInputStream(new FileInputStream(file.toFile()));
                Reader text = new BufferedReader(new InputStreamReader(unzipped(raw), UTF_8))) {
            for (String line = next(text); line != null; line = next(text)) {
                String content = (number == 1 ? line.replace("\uFEFF", "") : line).strip();
                if (!content.isEmpty()) {
                    reader.accept(content);
                }
                number++;
            }
        } catch (FileNotFoundException missing) {
            throw new LaunchException("cannot read " + missing.getMessage());
        } catch (EOFException cutOff) {
            throw new LaunchException(file + ", line " + number + ": the compressed data is cut short");
        } catch (ZipException garbled) {
            throw new LaunchException(
                    file + ", line " + number + ": the compressed data is damaged (" + garbled.getMessage() + ")");
        } catch (IOException | Damaged failure) {
            throw new LaunchException(
                    file + ", line " + number + ": " + Printable.line(LaunchException.describe(failure)));
        }
    }

    private static InputStream unzipped(InputStream raw) throws IOException {
        raw.mark(2);
        int magic = raw.read() | raw.read() << 8;
        raw.reset();
        return magic == GZIPInputStream.GZIP_MAGIC ? new GZIPInputStream(raw) : raw;
    }

    /** Unlike {@code readLine}, it cannot be made to fill the heap. */
    private static @Nullable String next(Reader text) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int letter = text.read(); letter != '\n'; letter = text.read()) {
            if (letter == '\r') {
                skipLineFeed(text);
                break;
            }
            if (letter < 0) {
                return line.isEmpty() ? null : line.toString();
            }
            if (letter == 0) {
                throw new Damaged("this is not UTF-8 text, plain or gzip");
            }
            if (line.append((char) letter).length() > LONGEST_LINE) {
                throw new Damaged("the line is longer than " + (LONGEST_LINE >> 20) + " MB");
            }
        }
        return line.toString();
    }

    private static void skipLineFeed(Reader text) throws IOException {
        text.mark(1);
        if (text.read() != '\n') {
            text.reset();
        }
    }
}
