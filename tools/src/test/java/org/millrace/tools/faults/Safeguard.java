package org.millrace.tools.faults;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/**
 * What the suite can take out of its own copy of the build, to show that the checker notices. The product has no switch
 * for these, so a source file is changed and compiled.
 */
enum Safeguard {
    /** Without transactions, nothing refuses the writes of a server that has been replaced. */
    FENCING("stream/StreamSettings.java", "StreamsConfig.EXACTLY_ONCE_V2", "StreamsConfig.AT_LEAST_ONCE"),
    /** A request that a client repeats is decided again. */
    DEDUPLICATION("Shard.java", "if (!answerRetry(input, decision))", "if (true)");

    private static final String SOURCES = "owner/src/main/java/org/millrace/owner";

    private final String file;
    private final String with;
    private final String without;

    Safeguard(String file, String with, String without) {
        this.file = file;
        this.with = with;
        this.without = without;
    }

    String sourceWithout(Path checkout) throws IOException {
        String source = Files.readString(checkout.resolve(SOURCES).resolve(file));
        if (!source.contains(with)) {
            throw new IllegalStateException(file + " no longer has `" + with + "`");
        }
        return source.replace(with, without);
    }

    /** @param lib the jars to change */
    void takeOut(Path checkout, Path lib) throws IOException {
        Path scratch = Files.createTempDirectory("without");
        Path source = Files.writeString(scratch.resolve(Path.of(file).getFileName()), sourceWithout(checkout));
        Path classes = scratch.resolve("classes");
        List<Path> jars = filesUnder(lib);
        String classPath = jars.stream().map(Path::toString).collect(Collectors.joining(":"));
        String[] arguments = {"-proc:none", "-cp", classPath, "-d", classes.toString(), source.toString()};
        if (ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments) != 0) {
            throw new IllegalStateException(file + " does not compile without " + this);
        }
        for (Path ours : jars) {
            if (ours.getFileName().toString().startsWith("millrace-")) {
                replaceClasses(ours, classes);
            }
        }
    }

    private static void replaceClasses(Path jarFile, Path classes) throws IOException {
        try (FileSystem jar = FileSystems.newFileSystem(jarFile)) {
            for (Path compiled : filesUnder(classes)) {
                Path entry = jar.getPath(classes.relativize(compiled).toString());
                if (Files.exists(entry)) {
                    Files.copy(compiled, entry, StandardCopyOption.REPLACE_EXISTING);
                }
            }
        }
    }

    private static List<Path> filesUnder(Path folder) throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(Files::isRegularFile).toList();
        }
    }
}
