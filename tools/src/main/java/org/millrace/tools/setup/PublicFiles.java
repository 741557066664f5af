package org.millrace.tools.setup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.millrace.tools.LaunchException;

/** Writes files that every user reads, whatever the umask, and loses none that something else wrote. */
final class PublicFiles {
    static final String KEPT = ".before-millrace";

    /** In a comment on the first line of each file. */
    private static final String MARK = "Written by Millrace.";

    static final String SHELL_HEADING = "# " + MARK + "\n";
    static final String ROFF_HEADING = ".\\\" " + MARK + "\n";

    private PublicFiles() {}

    /**
     * Writes none if one may not be replaced.
     *
     * @param force whether another's file is replaced, and kept under a new name
     */
    static void writeAll(Map<Path, String> files, boolean force, PrintWriter out) throws IOException {
        List<Path> foreign = new ArrayList<>();
        for (Path file : new TreeSet<>(files.keySet())) {
            if (isForeign(file)) {
                requireReplaceable(file, force);
                foreign.add(file);
            }
        }
        for (Path file : foreign) {
            out.println("Kept " + Files.move(file, keptAs(file)));
        }
        for (Map.Entry<Path, String> file : files.entrySet()) {
            write(file.getKey(), file.getValue());
        }
    }

    private static boolean isForeign(Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            return Files.exists(file, LinkOption.NOFOLLOW_LINKS);
        }
        String content = Files.readString(file, ISO_8859_1);
        return !content.startsWith(SHELL_HEADING) && !content.startsWith(ROFF_HEADING);
    }

    private static void requireReplaceable(Path file, boolean force) {
        if (!force) {
            throw new LaunchException(
                    file + " was not written by Millrace. With --force it is replaced, and kept as " + keptAs(file));
        }
        if (Files.exists(keptAs(file), LinkOption.NOFOLLOW_LINKS)) {
            throw new LaunchException("cannot keep " + file + ", as there already is a " + keptAs(file));
        }
    }

    private static Path keptAs(Path file) {
        return file.resolveSibling(file.getFileName() + KEPT);
    }

    /** A login that happens meanwhile finds the old file or the new one. */
    private static void write(Path file, String content) throws IOException {
        Path folder = file.toAbsolutePath().resolveSibling("");
        makeFolder(folder);
        Path draft = Files.createTempFile(folder, ".millrace", "");
        try {
            Files.writeString(draft, content);
            Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("rw-r--r--"));
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private static void makeFolder(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            makeFolder(folder.resolveSibling(""));
            Files.setPosixFilePermissions(Files.createDirectory(folder), PosixFilePermissions.fromString("rwxr-xr-x"));
        }
    }
}
