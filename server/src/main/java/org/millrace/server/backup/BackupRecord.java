package org.millrace.server.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;
import org.millrace.owner.stream.LogTime;

/**
 * One Kafka record, as it is.
 *
 * @param offset in the log that it came from
 */
record BackupRecord(
        String topic,
        int partition,
        long offset,
        long timestamp,
        @Nullable String key,
        byte @Nullable [] value) {

    private static final int ABSENT = -1;

    static BackupRecord of(ConsumerRecord<String, byte[]> record) {
        return new BackupRecord(
                record.topic(),
                record.partition(),
                record.offset(),
                LogTime.firstStored(record),
                record.key(),
                record.value());
    }

    void writeTo(DataOutputStream out) throws IOException {
        write(topic.getBytes(UTF_8), out);
        out.writeInt(partition);
        out.writeLong(offset);
        out.writeLong(timestamp);
        write(key == null ? null : key.getBytes(UTF_8), out);
        write(value, out);
    }

    static BackupRecord readFrom(ByteBuffer in) {
        return new BackupRecord(
                Objects.toString(text(in), ""), in.getInt(), in.getLong(), in.getLong(), text(in), bytes(in));
    }

    private static void write(byte @Nullable [] bytes, DataOutputStream out) throws IOException {
        out.writeInt(bytes == null ? ABSENT : bytes.length);
        if (bytes != null) {
            out.write(bytes);
        }
    }

    private static @Nullable String text(ByteBuffer in) {
        byte[] bytes = bytes(in);
        return bytes == null ? null : new String(bytes, UTF_8);
    }

    private static byte @Nullable [] bytes(ByteBuffer in) {
        int length = in.getInt();
        if (length == ABSENT) {
            return null;
        }
        if (length < 0 || length > in.remaining()) {
            throw new BufferUnderflowException();
        }
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }
}
