package org.millrace.server.payload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.millrace.model.error.PbsError;
import org.millrace.server.kafka.TopicFollower;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** A local copy of the payload topic, so that a script is found by name without being held in memory. */
final class PayloadCopy implements TopicFollower.Reader, AutoCloseable {
    /** No piece has this key, since theirs hold a '#'. */
    private static final byte[] NEXT_OFFSET = "next-offset".getBytes(UTF_8);

    /** Before a piece's key, this keys the time of its writing. These sort first, so they are read without the scripts. */
    private static final String WRITTEN_AT = "\0";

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

    /** Each write costs a system call, however much it holds. */
    private final WriteBatch batch = new WriteBatch();

    private boolean closed;

    PayloadCopy(Path folder) {
        try {
            // Kafka Streams opens the folder above to the account's group, and these are users' secrets.
            Files.setPosixFilePermissions(
                    Files.createDirectories(folder), PosixFilePermissions.fromString("rwx------"));
            pieces = RocksDB.open(options, folder.toString());
        } catch (IOException | RocksDBException failure) {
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

    synchronized List<String> keysWrittenBefore(Instant time) {
        if (closed) {
            throw PbsError.UNAVAILABLE.exception();
        }
        List<String> keys = new ArrayList<>();
        try (RocksIterator entry = pieces.newIterator()) {
            for (entry.seek(WRITTEN_AT.getBytes(UTF_8)); entry.isValid() && entry.key()[0] == 0; entry.next()) {
                if (ByteBuffer.wrap(entry.value()).getLong() < time.toEpochMilli()) {
                    keys.add(new String(entry.key(), UTF_8).substring(WRITTEN_AT.length()));
                }
            }
        }
        return keys;
    }

    private static byte[] bytesOf(long number) {
        return ByteBuffer.allocate(Long.BYTES).putLong(number).array();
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
        String name = String.valueOf(record.key());
        try {
            byte[] key = name.getBytes(UTF_8);
            byte[] timeKey = (WRITTEN_AT + name).getBytes(UTF_8);
            if (record.value() == null) {
                batch.delete(key);
                batch.delete(timeKey);
            } else if (!name.startsWith(WRITTEN_AT)) {
                batch.put(key, record.value());
                batch.put(timeKey, bytesOf(record.timestamp()));
            }
            batch.put(NEXT_OFFSET, bytesOf(record.offset() + 1));
        } catch (RocksDBException failure) {
            throw new UncheckedIOException(new IOException(failure));
        }
    }

    @Override
    public void batchRead() {
        try {
            if (batch.count() > 0) {
                pieces.write(unsynced, batch);
                batch.clear();
            }
        } catch (RocksDBException failure) {
            throw new UncheckedIOException(new IOException(failure));
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        pieces.close();
        batch.close();
        unsynced.close();
        options.close();
    }
}
