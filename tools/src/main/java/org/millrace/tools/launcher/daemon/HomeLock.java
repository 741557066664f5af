package org.millrace.tools.launcher.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.Set;

/** The lock that a daemon holds on its home for as long as it lives. The kernel frees it, so it is never stale. */
public final class HomeLock implements AutoCloseable {
    /** Long enough for a daemon that was just killed to be gone, and for a look at the lock to be over. */
    public static final Duration HANDOVER = Duration.ofSeconds(1);

    private final FileChannel file;

    private HomeLock(FileChannel file) {
        this.file = file;
    }

    static HomeLock acquire(HomeFolder home) throws IOException {
        FileChannel file = FileChannel.open(
                home.lock(),
                Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        if (!Polling.until(HANDOVER, () -> file.tryLock() != null)) {
            file.close();
            throw inUse(home);
        }
        String pid = String.format("%-20d\n", ProcessHandle.current().pid());
        file.write(ByteBuffer.wrap(pid.getBytes(UTF_8)), 0);
        return new HomeLock(file);
    }

    /** The daemon's process id, if it lives and is ours to see. A daemon must not ask: it would lose its lock. */
    public static OptionalLong holder(HomeFolder home) throws IOException {
        if (!Files.isReadable(home.lock())) {
            return OptionalLong.empty();
        }
        try (FileChannel file = FileChannel.open(home.lock())) {
            if (file.tryLock(0, Long.MAX_VALUE, true) != null) {
                return OptionalLong.empty();
            }
        }
        String pid = Files.readString(home.lock()).strip();
        return pid.isEmpty() ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(pid));
    }

    /** True once no daemon holds the lock. */
    public static boolean awaitFree(HomeFolder home, Duration patience) throws IOException {
        return Polling.until(patience, () -> holder(home).isEmpty());
    }

    public static LaunchException inUse(HomeFolder home) {
        return new LaunchException("a cluster is already running in " + home.root()
                + ". Stop it with `millrace down`, or set MILLRACE_HOME to another folder to run a second one.");
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
