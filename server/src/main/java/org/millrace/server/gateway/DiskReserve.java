package org.millrace.server.gateway;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ToLongFunction;
import org.millrace.ifl.ClusterHome;
import org.millrace.model.error.PbsError;

/**
 * Keeps the last of the embedded broker's disk for the jobs that are already in, by refusing new ones. With an outside
 * Kafka a submission needs nothing of this server's disk, and other servers may well have room.
 */
public final class DiskReserve {
    private static final long RESERVE_BYTES = 64L << 20;

    private final List<Path> folders;
    private final ToLongFunction<Path> freeBytes;

    public DiskReserve(Path home) {
        this(new ClusterHome(home), folder -> folder.toFile().getUsableSpace());
    }

    DiskReserve(ClusterHome home, ToLongFunction<Path> freeBytes) {
        // The broker may have a disk of its own. All its servers keep their stores in this home.
        folders = Files.isDirectory(home.broker()) ? List.of(home.root(), home.broker()) : List.of();
        this.freeBytes = freeBytes;
    }

    public void checkRoomForJobs() {
        for (Path folder : folders) {
            if (freeBytes.applyAsLong(folder) < RESERVE_BYTES) {
                throw PbsError.SYSTEM
                        .saying("System error: the server's data disk is full")
                        .advising("jobs are taken again once " + folder + " has " + (RESERVE_BYTES >> 20) + " MB free");
            }
        }
    }
}
