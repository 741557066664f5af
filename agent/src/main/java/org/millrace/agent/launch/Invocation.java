package org.millrace.agent.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.millrace.schemas.payload.Payload;

/**
 * The program that a job starts with.
 *
 * @param arguments the first is the program's name for itself
 * @param chosenByJob true for the job's own command or interpreter; false for a shell, whose absence is the host's fault
 */
record Invocation(String program, List<String> arguments, boolean chosenByJob) {
    private static final int FIRST_LINE_BYTES = 4096;
    private static final Set<String> BOURNE_SHELLS = Set.of("sh", "ash", "bash", "dash", "ksh", "mksh", "zsh");
    private static final Set<String> C_SHELLS = Set.of("csh", "tcsh");
    private static final Set<String> NOT_SHELLS = Set.of("", "false", "nologin");

    static String shell(Job job) {
        String own = job.account().shell();
        return Job.forHost(job.launch(), job.host(), "Shell_Path_List")
                .orElse(NOT_SHELLS.contains(baseName(own)) ? "/bin/sh" : own);
    }

    static Invocation of(Job job, Path script, Path binFolder) {
        Payload payload = job.launch().payload();
        boolean isCommand = payload.script().length == 0 && !payload.command().isEmpty();
        if (job.isInteractive() && !isCommand) {
            String dash = job.launch().loginShell() ? "-" : "";
            return new Invocation(shell(job), List.of(dash + baseName(shell(job))), false);
        }
        List<String> interpreter = interpreter(payload.script());
        List<String> words =
                isCommand ? payload.command() : join(interpreter, List.of(script.toString()), payload.command());
        boolean needsShell = !isCommand && interpreter.isEmpty();
        String shell = shell(job);
        String name = baseName(shell);

        if (job.launch().loginShell() && BOURNE_SHELLS.contains(name)) {
            // Profiles often reset PATH. A script for the shell itself is read by it, and so sees functions like
            // "module".
            String text = "PATH=\"$PATH\":" + quote(binFolder.toAbsolutePath().toString())
                    + (needsShell ? "; . " + quote(script.toString()) : "; exec \"$@\"");
            List<String> parameters = needsShell ? words : join(List.of(name), words, List.of());
            return new Invocation(shell, join(List.of("-" + name, "-l"), List.of("-c", text), parameters), false);
        }
        if (job.launch().loginShell() && C_SHELLS.contains(name)) {
            String text = words.stream().map(Invocation::quoteForCsh).collect(Collectors.joining(" ", "exec ", ""));
            return new Invocation(
                    shell, join(List.of("-" + name), needsShell ? words : List.of("-c", text), List.of()), false);
        }
        return needsShell
                ? new Invocation(shell, join(List.of(shell), words, List.of()), false)
                : new Invocation(words.get(0), words, true);
    }

    /** Reads a "#!" line as the kernel does, which lets the spool be on a file system that runs no programs. */
    private static List<String> interpreter(byte[] script) {
        String start = new String(script, 0, Math.min(script.length, FIRST_LINE_BYTES), UTF_8);
        String line = start.startsWith("#!")
                ? start.substring(2).lines().findFirst().orElse("").strip()
                : "";
        return line.isEmpty() ? List.of() : List.of(line.split("[ \t]+", 2));
    }

    private static String baseName(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    private static String quote(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }

    private static String quoteForCsh(String word) {
        return quote(word).replace("!", "\\!").replace("\n", "\\\n");
    }

    private static List<String> join(List<String> first, List<String> second, List<String> third) {
        return Stream.of(first, second, third).flatMap(List::stream).toList();
    }
}
