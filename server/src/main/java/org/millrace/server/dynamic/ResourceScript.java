package org.millrace.server.dynamic;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs one script of {@code server_dyn_res}. */
final class ResourceScript {
    private static final int LONGEST_VALUE = 256;
    private static final int WRITABLE_BY_OTHERS = 0b000_010_010;
    private static final int STICKY = 1 << 9;

    private ResourceScript() {}

    /**
     * The first line that it prints.
     *
     * @throws IOException with the cause, if it is unsafe, fails, or has not ended by the deadline
     */
    static String run(List<String> command, Duration deadline) throws IOException, InterruptedException {
        List<String> words = new ArrayList<>(command);
        words.set(0, safePath(Path.of(command.get(0))).toString());
        Process process = new ProcessBuilder(words)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            process.getOutputStream().close();
            if (!process.waitFor(deadline.toMillis(), TimeUnit.MILLISECONDS)) {
                throw new IOException("it did not end within " + deadline.toSeconds() + " seconds");
            }
            if (process.exitValue() != 0) {
                throw new IOException("it ended with status " + process.exitValue());
            }
            // Only what is there already, since a child that it left behind may hold the pipe open.
            InputStream output = process.getInputStream();
            String printed = new String(output.readNBytes(Math.min(output.available(), LONGEST_VALUE)), UTF_8);
            return printed.lines().findFirst().orElse("").strip();
        } finally {
            List<ProcessHandle> children = process.descendants().toList();
            process.destroyForcibly();
            children.forEach(ProcessHandle::destroyForcibly);
        }
    }

    /** The script runs as the server, so only that account and root may be able to change or replace it. */
    private static Path safePath(Path script) throws IOException {
        Path real = script.toRealPath();
        long self = new UnixSystem().getUid();
        for (Path each = real; each != null; each = each.getParent()) {
            int owner = (Integer) Files.getAttribute(each, "unix:uid");
            int mode = (Integer) Files.getAttribute(each, "unix:mode");
            if (owner != 0 && owner != self) {
                throw new IOException(each + " belongs to neither root nor the server's account");
            }
            if ((mode & WRITABLE_BY_OTHERS) != 0 && !(Files.isDirectory(each) && (mode & STICKY) != 0)) {
                throw new IOException(each + " can be written by its group or by others");
            }
        }
        return real;
    }
}
