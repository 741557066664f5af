package org.millrace.owner.stream;

import java.util.Map;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Cache;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.WriteBufferManager;

/** Gives all the stores of a process one budget of memory, in place of a hundred megabytes each. */
public final class SharedRocksMemory implements RocksDBConfigSetter {
    static {
        RocksDB.loadLibrary();
    }

    private static final Cache CACHE = new LRUCache(128L << 20);
    private static final WriteBufferManager WRITE_BUFFERS = new WriteBufferManager(96L << 20, CACHE);

    @Override
    public void setConfig(String storeName, Options options, Map<String, Object> settings) {
        BlockBasedTableConfig tables = (BlockBasedTableConfig) options.tableFormatConfig();
        options.setTableFormatConfig(tables.setBlockCache(CACHE));
        options.setWriteBufferManager(WRITE_BUFFERS);
        options.setWriteBufferSize(4L << 20);
        // Small buffers make many files. Merging them at every fourth would be a tenth of the work of copying a large
        // store.
        options.setLevel0FileNumCompactionTrigger(12);
        options.setAllowFAllocate(false);
    }

    @Override
    public void close(String storeName, Options options) {
        // The cache and the buffers outlive any one store.
    }
}
