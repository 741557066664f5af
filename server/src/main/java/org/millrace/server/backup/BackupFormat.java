package org.millrace.server.backup;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** What the writer and the reader of a backup agree on. {@code docs/backup.md} describes it. */
final class BackupFormat {
    static final int VERSION = 1;
    static final String SIGNATURE = "millrace backup ";

    /** A block's length and its checksum. */
    static final int FRAME_BYTES = 8;

    /** Packed or not. It is far more than a writer puts into one. */
    static final int LARGEST_BLOCK = 64 << 20;

    static final ObjectMapper JSON = new ObjectMapper()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES);

    private BackupFormat() {}

    static byte[] firstLine() {
        return (SIGNATURE + VERSION + "\n").getBytes(US_ASCII);
    }

    /** It takes in the checksum of the block before, so none can be lost, repeated or moved unnoticed. */
    static int checksum(int previous, byte[] block) {
        CRC32C sum = new CRC32C();
        sum.update(ByteBuffer.allocate(FRAME_BYTES)
                .putInt(previous)
                .putInt(block.length)
                .array());
        sum.update(block);
        return (int) sum.getValue();
    }
}
