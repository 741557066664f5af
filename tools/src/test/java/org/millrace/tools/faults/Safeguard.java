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
 * for these, so source files are changed and compiled.
 */
enum Safeguard {
    /** Without transactions, nothing refuses the writes of a server that has been replaced. */
    FENCING(new Edit(
            "owner", "stream/StreamSettings.java", "StreamsConfig.EXACTLY_ONCE_V2", "StreamsConfig.AT_LEAST_ONCE")),
    /** A request that a client repeats is passed on by the gateway, and decided again by its owner. */
    DEDUPLICATION(
            new Edit("server", "gateway/Screenings.java", "answers.find(origin)", "Optional.empty()"),
            new Edit("owner", "Shard.java", "if (!answerRetry(input, decision))", "if (true)"));

    record Edit(String module, String file, String with, String without) {
        Path original(Path checkout) {
            return checkout.resolve("%1$s/src/main/java/org/millrace/%1$s/%2$s".formatted(module, file));
        }

        String edited(Path checkout) throws IOException {
            String source = Files.readString(original(checkout));
            if (!source.contains(with)) {
                throw new IllegalStateException(file + " no longer has `" + with + "`");
            }
            return source.replace(with, without);
        }
    }

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<Edit> edits;

    Safeguard(Edit... edits) {
        this.edits = List.of(edits);
    }

    List<Edit> edits() {
        return edits;
    }

    /** @param lib the jars to change */
    void takeOut(Path checkout, Path lib) throws IOException {
        Path scratch = Files.createTempDirectory("without");
        Path classes = scratch.resolve("classes");
        List<Path> jars = filesUnder(lib);
        String classPath = jars.stream().map(Path::toString).collect(Collectors.joining(":"));
        for (Edit edit : edits) {
            Path source =
                    Files.writeString(scratch.resolve(edit.original(checkout).getFileName()), edit.edited(checkout));
            String[] arguments = {"-proc:none", "-cp", classPath, "-d", classes.toString(), source.toString()};
            if (ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments) != 0) {
                throw new IllegalStateException(edit.file() + " does not compile without " + this);
            }
        }
        for (Path jar : jars) {
            if (jar.getFileName().toString().startsWith("millrace-")) {
                replaceClasses(jar, classes);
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
