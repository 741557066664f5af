package org.millrace.agent.spool;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.millrace.schemas.run.RunId;

/**
 * An agent's folder. Every folder in it but a job's {@code TMPDIR} belongs to the agent's user, so no job can put a
 * link where the agent expects a file.
 */
public final class Spool {
    /** Lets a user reach a file whose name they know, and nothing else. */
    static final String PASSAGE = "rwx--x--x";

    private static final Duration KEPT_FOR = Duration.ofDays(28);
    private static final int PROBE_BYTES = 256 << 10;

    private final Path folder;
    private final String id;

    private Spool(Path folder, String id) {
        this.folder = folder;
        this.id = id;
    }

    public static Spool open(Path path) throws IOException {
        Path folder = Files.createDirectories(path).toRealPath();
        makeFolder(folder, PASSAGE);
        Path runs = folder.resolve("runs");
        makeFolder(runs, "rwx------");
        makeFolder(folder.resolve("jobs"), PASSAGE);
        makeFolder(folder.resolve("kept"), PASSAGE);
        // The id lives with the records, so that whatever removes them removes it too.
        Path idFile = runs.resolve("id");
        if (!Files.exists(idFile) || Files.size(idFile) == 0) {
            Files.writeString(idFile, UUID.randomUUID() + "\n");
            for (Path written : List.of(idFile, runs, folder)) {
                sync(written);
            }
        }
        return new Spool(folder, Files.readString(idFile).strip());
    }

    private static void makeFolder(Path folder, String permissions) throws IOException {
        Files.createDirectories(folder);
        Object owner = Files.getAttribute(folder, "unix:uid", LinkOption.NOFOLLOW_LINKS);
        if (Files.isSymbolicLink(folder) || Integer.toUnsignedLong((Integer) owner) != AgentUser.UID) {
            throw new IOException(folder + " is a link or belongs to another user");
        }
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString(permissions));
    }

    static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
            channel.force(true);
        }
    }

    /** Fails if the disk is full, read-only or broken. */
    public void tryWriting() throws IOException {
        Path probe = folder.resolve("probe");
        try {
            Files.write(probe, new byte[PROBE_BYTES]);
        } finally {
            Files.deleteIfExists(probe);
        }
    }

    public String id() {
        return id;
    }

    public Path runsFolder() {
        return folder.resolve("runs");
    }

    public RunFiles files(RunId run) {
        return new RunFiles(folder, run);
    }

    /** The runs that have any file here, with or without a record. */
    public Set<RunId> runs() throws IOException {
        Set<RunId> runs = new LinkedHashSet<>();
        for (Path parent : List.of(runsFolder(), folder.resolve("jobs"))) {
            try (DirectoryStream<Path> files = Files.newDirectoryStream(parent)) {
                files.forEach(
                        file -> RunFiles.parse(file.getFileName().toString()).ifPresent(runs::add));
            }
        }
        return runs;
    }

    public void removeOldOutput(Instant now) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder.resolve("kept"))) {
            for (Path file : files) {
                if (Files.getLastModifiedTime(file).toInstant().plus(KEPT_FOR).isBefore(now)) {
                    Files.deleteIfExists(file);
                }
            }
        }
    }
}
