package org.millrace.server.backup;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.InflaterInputStream;

/** Reads a backup once through. Nothing of a damaged block is handed on, and the damage is told by its offset. */
final class BackupReader implements AutoCloseable {
    private static final Pattern FIRST_LINE = Pattern.compile(BackupFormat.SIGNATURE + "(\\d{1,9})\n");
    private static final int LONGEST_FIRST_LINE = 32;

    private final InputStream in;
    private final String name;
    private final BackupHeader header;
    private long blockOffset;
    private long offset;
    private int checksum;

    static BackupReader open(Path file) throws IOException {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new BackupException(file + " is not a plain file. A backup is read twice, first to check it.");
        }
        InputStream content = Files.newInputStream(file);
        try {
            return new BackupReader(content, file.toString());
        } catch (IOException | RuntimeException failure) {
            content.close();
            throw failure;
        }
    }

    BackupReader(InputStream content, String name) throws IOException {
        in = new BufferedInputStream(content);
        this.name = name;
        readFirstLine();
        byte[] json = unpack(nextBlock());
        try {
            header = BackupFormat.JSON.readValue(json, BackupHeader.class);
        } catch (IOException malformed) {
            throw damaged("its header cannot be read");
        }
    }

    BackupHeader header() {
        return header;
    }

    /** Returns how many records there were, once the file has proved whole. */
    long read(Consumer<BackupRecord> reader) throws IOException {
        long count = 0;
        for (byte[] block = nextBlock(); block.length > 0; block = nextBlock()) {
            List<BackupRecord> records = recordsIn(ByteBuffer.wrap(unpack(block)));
            records.forEach(reader);
            count += records.size();
        }
        blockOffset = offset;
        if (in.read() >= 0) {
            throw damaged("more follows its end");
        }
        return count;
    }

    /** At the block that is being read. */
    BackupException damaged(String how) {
        return new BackupException(name + " is damaged at offset " + blockOffset + ": " + how + ".");
    }

    private void readFirstLine() throws IOException {
        in.mark(LONGEST_FIRST_LINE);
        Matcher line = FIRST_LINE.matcher(new String(in.readNBytes(LONGEST_FIRST_LINE), US_ASCII));
        if (!line.lookingAt()) {
            throw new BackupException(
                    name + " is not a backup, or is damaged at offset 0: it does not begin as a backup does.");
        }
        if (Integer.parseInt(line.group(1)) != BackupFormat.VERSION) {
            throw new BackupException("%s has format %s, at offset %d, and this release reads format %d."
                    .formatted(name, line.group(1), line.start(1), BackupFormat.VERSION));
        }
        in.reset();
        in.skipNBytes(line.end());
        offset = line.end();
    }

    private byte[] nextBlock() throws IOException {
        blockOffset = offset;
        ByteBuffer frame = ByteBuffer.wrap(take(BackupFormat.FRAME_BYTES));
        int length = frame.getInt();
        if (length < 0 || length > BackupFormat.LARGEST_BLOCK) {
            throw damaged("the block there has an impossible length");
        }
        byte[] block = take(length);
        checksum = BackupFormat.checksum(checksum, block);
        if (checksum != frame.getInt()) {
            throw damaged("the " + (offset - blockOffset) + " bytes from there do not match their checksum");
        }
        return block;
    }

    private byte[] take(int count) throws IOException {
        byte[] bytes = in.readNBytes(count);
        offset += bytes.length;
        if (bytes.length < count) {
            throw damaged("it is cut short, and ends at offset " + offset);
        }
        return bytes;
    }

    private byte[] unpack(byte[] block) {
        try (InputStream unpacking = new InflaterInputStream(new ByteArrayInputStream(block))) {
            byte[] bytes = unpacking.readNBytes(BackupFormat.LARGEST_BLOCK);
            if (unpacking.read() >= 0) {
                throw damaged("the block there unpacks to more than any block holds");
            }
            return bytes;
        } catch (IOException malformed) {
            throw damaged("the block there cannot be unpacked");
        }
    }

    private List<BackupRecord> recordsIn(ByteBuffer block) {
        List<BackupRecord> records = new ArrayList<>();
        try {
            while (block.hasRemaining()) {
                records.add(BackupRecord.readFrom(block));
            }
        } catch (BufferUnderflowException malformed) {
            throw damaged("the block there ends within a record");
        }
        return records;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
