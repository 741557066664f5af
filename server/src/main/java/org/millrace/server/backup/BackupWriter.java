package org.millrace.server.backup;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;

/** Writes a header and then records, in checked blocks. */
final class BackupWriter {
    private static final int BLOCK_BYTES = 1 << 20;

    private final DataOutputStream out;
    private final ByteArrayOutputStream block = new ByteArrayOutputStream();
    private int checksum;
    private long records;

    BackupWriter(OutputStream file, BackupHeader header) throws IOException {
        out = new DataOutputStream(file);
        out.write(BackupFormat.firstLine());
        block.writeBytes(BackupFormat.JSON.writeValueAsBytes(header));
        endBlock();
    }

    void add(BackupRecord record) {
        try {
            record.writeTo(new DataOutputStream(block));
            records++;
            if (block.size() >= BLOCK_BYTES) {
                endBlock();
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Without this the file reads as cut short. Returns how many records it holds. */
    long finish() throws IOException {
        if (block.size() > 0) {
            endBlock();
        }
        frame(new byte[0]);
        out.flush();
        return records;
    }

    private void endBlock() throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        Deflater deflater = new Deflater(Deflater.BEST_SPEED);
        try (OutputStream packing = new DeflaterOutputStream(packed, deflater)) {
            block.writeTo(packing);
        } finally {
            deflater.end();
        }
        block.reset();
        frame(packed.toByteArray());
    }

    private void frame(byte[] bytes) throws IOException {
        checksum = BackupFormat.checksum(checksum, bytes);
        out.writeInt(bytes.length);
        out.writeInt(checksum);
        out.write(bytes);
    }
}
