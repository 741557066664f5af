package org.millrace.server.gateway;

import java.nio.file.Path;
import org.millrace.model.error.PbsError;

/** Keeps the last of the data disk for the jobs that are already in, by refusing new ones. */
public final class DiskReserve {
    private static final long RESERVE_BYTES = 64L << 20;

    private final Path home;

    public DiskReserve(Path home) {
        this.home = home;
    }

    public void checkRoomForJobs() {
        if (home.toFile().getUsableSpace() < RESERVE_BYTES) {
            throw PbsError.SYSTEM
                    .saying("System error: the server's data disk is full")
                    .advising("jobs are taken again once " + home + " has " + (RESERVE_BYTES >> 20) + " MB free");
        }
    }
}
