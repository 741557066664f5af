package org.millrace.schemas.codec;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;
import org.millrace.schemas.registry.SchemaRegistry;

/** Records in the Confluent wire format: a zero byte, the schema's id in a registry, and the Avro body. */
public final class WireFormat<T> {
    private static final int HEADER_BYTES = 5;

    private final RecordCodec<T> codec;
    private final SchemaRegistry registry;
    private final Map<Integer, Function<ByteBuffer, T>> readers = new ConcurrentHashMap<>();
    private final String subject;
    private volatile byte @Nullable [] header;

    public WireFormat(RecordCodec<T> codec, SchemaRegistry registry, String subject) {
        this.codec = codec;
        this.registry = registry;
        this.subject = subject;
    }

    /** Enters this release's schema in the registry, if that has not been done. Encoding does so too. */
    public byte[] register() {
        byte[] known = header;
        if (known == null) {
            known = ByteBuffer.allocate(HEADER_BYTES)
                    .put((byte) 0)
                    .putInt(registry.register(subject, codec.schema()))
                    .array();
            header = known;
        }
        return known;
    }

    public byte[] encode(T value) {
        ByteArrayOutputStream out = new ByteArrayOutputStream(256);
        out.writeBytes(register());
        codec.write(value, out);
        return out.toByteArray();
    }

    /**
     * @throws UnreadableRecordException if the bytes are at fault
     * @throws RegistryUnavailableException if they may be readable later
     */
    public T decode(byte @Nullable [] bytes) {
        if (bytes == null || bytes.length < HEADER_BYTES || bytes[0] != 0) {
            throw new UnreadableRecordException("not in the Confluent wire format");
        }
        ByteBuffer buffer = ByteBuffer.wrap(bytes).position(1);
        int id = buffer.getInt();
        return readers.computeIfAbsent(id, this::readerOf).apply(buffer);
    }

    private Function<ByteBuffer, T> readerOf(int id) {
        Schema written = registry.schema(id)
                .orElseThrow(() -> new UnreadableRecordException("the registry has no schema " + id));
        return codec.readerOf(written);
    }
}
