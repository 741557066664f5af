package org.millrace.tools.launcher.home;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.millrace.tools.LaunchException;

/** The lock that each daemon of a home holds for as long as it lives. The kernel frees it, so it is never stale. */
public final class HomeLock implements AutoCloseable {
    /** Long enough for a daemon that was just killed to be gone, and for a look at the lock to be over. */
    public static final Duration HANDOVER = Duration.ofSeconds(1);

    /** This process must not open these again, since closing a file gives up the lock on it. */
    private static final Set<Path> OWN = ConcurrentHashMap.newKeySet();

    private final Path path;
    private final FileChannel file;

    private HomeLock(Path path, FileChannel file) {
        this.path = path;
        this.file = file;
    }

    public static HomeLock acquire(HomeFolder home, Member member) throws IOException {
        Path path = home.lock(member);
        FileChannel file = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (!Polling.until(HANDOVER, () -> file.tryLock() != null)) {
            file.close();
            throw inUse(home);
        }
        OWN.add(path);
        String pid = String.format("%-20d\n", ProcessHandle.current().pid());
        file.write(ByteBuffer.wrap(pid.getBytes(UTF_8)), 0);
        return new HomeLock(path, file);
    }

    /** The member's process id, if it lives and is ours to see. */
    public static OptionalLong holder(HomeFolder home, Member member) throws IOException {
        return holder(home.lock(member));
    }

    /** The process ids of all the home's daemons that live and are ours to see. */
    public static List<Long> holders(HomeFolder home) throws IOException {
        List<Long> pids = new ArrayList<>();
        for (String lock : Objects.requireNonNullElse(home.locks().toFile().list(), new String[0])) {
            holder(home.locks().resolve(lock)).ifPresent(pids::add);
        }
        return pids;
    }

    /** One thread at a time, since a JVM refuses to lock a file twice. */
    private static synchronized OptionalLong holder(Path lock) throws IOException {
        if (OWN.contains(lock)) {
            return OptionalLong.of(ProcessHandle.current().pid());
        }
        if (!Files.isReadable(lock)) {
            return OptionalLong.empty();
        }
        try (FileChannel file = FileChannel.open(lock)) {
            if (file.tryLock(0, Long.MAX_VALUE, true) != null) {
                return OptionalLong.empty();
            }
        }
        String pid = Files.readString(lock).strip();
        return pid.isEmpty() ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(pid));
    }

    /** True once no daemon holds a lock. */
    public static boolean awaitFree(HomeFolder home, Duration patience) throws IOException {
        return Polling.until(patience, () -> holders(home).isEmpty());
    }

    public static LaunchException inUse(HomeFolder home) {
        return new LaunchException("a cluster is already running in " + home.root()
                + ". Stop it with `millrace down`, or set MILLRACE_HOME to another folder to run a second one.");
    }

    @Override
    public void close() throws IOException {
        file.close();
        OWN.remove(path);
    }
}
