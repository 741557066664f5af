package org.millrace.server.payload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.millrace.model.error.PbsError;
import org.millrace.server.kafka.TopicFollower;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** A local copy of the payload topic, so that a script is found by name without being held in memory. */
final class PayloadCopy implements TopicFollower.Reader, AutoCloseable {
    /** No piece has this key, since theirs hold a '#'. */
    private static final byte[] NEXT_OFFSET = "next-offset".getBytes(UTF_8);

    static {
        RocksDB.loadLibrary();
    }

    private final Options options = new Options()
            .setCreateIfMissing(true)
            .setWriteBufferSize(8L << 20)
            .setAllowFAllocate(false)
            .setKeepLogFileNum(2);
    private final WriteOptions unsynced = new WriteOptions();
    private final RocksDB pieces;
    private boolean closed;

    PayloadCopy(Path folder) {
        try {
            pieces = RocksDB.open(options, folder.toString());
        } catch (RocksDBException failure) {
            throw new UncheckedIOException(
                    new IOException("cannot open " + folder + ": " + failure.getMessage(), failure));
        }
    }

    long nextOffset() {
        return get(NEXT_OFFSET).map(bytes -> ByteBuffer.wrap(bytes).getLong()).orElse(0L);
    }

    Optional<byte[]> piece(String key) {
        return get(key.getBytes(UTF_8));
    }

    /** Synchronized with {@link #close}, since using a closed RocksDB ends the process. */
    private synchronized Optional<byte[]> get(byte[] key) {
        if (closed) {
            throw PbsError.UNAVAILABLE.exception();
        }
        try {
            return Optional.ofNullable(pieces.get(key));
        } catch (RocksDBException failure) {
            throw new UncheckedIOException(new IOException(failure));
        }
    }

    @Override
    public void read(ConsumerRecord<String, byte[]> record) {
        try (WriteBatch batch = new WriteBatch()) {
            byte[] key = String.valueOf(record.key()).getBytes(UTF_8);
            if (record.value() == null) {
                batch.delete(key);
            } else {
                batch.put(key, record.value());
            }
            batch.put(
                    NEXT_OFFSET,
                    ByteBuffer.allocate(Long.BYTES).putLong(record.offset() + 1).array());
            pieces.write(unsynced, batch);
        } catch (RocksDBException failure) {
            throw new UncheckedIOException(new IOException(failure));
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        pieces.close();
        unsynced.close();
        options.close();
    }
}
