package org.millrace.tools.simulate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.stream.Stream;
import picocli.CommandLine;

/** One run of {@code millrace simulate} in this JVM. */
record SimulateRun(String out) {
    /** Paths and numbers are taken as their text. */
    static SimulateRun of(Object... arguments) {
        StringWriter out = new StringWriter();
        CommandLine command = new CommandLine(new SimulateCommand())
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(new StringWriter()));
        command.parseArgs(Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
        try {
            assertThat(command.<SimulateCommand>getCommand().call()).isZero();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return new SimulateRun(out.toString());
    }

    static String swfLine(long submitted, long runs, int cpus, long walltime, int user, int queue) {
        return "1 %d -1 %d %d -1 -1 %d %d -1 1 %d 1 -1 %d -1 -1 -1\n"
                .formatted(submitted, runs, cpus, cpus, walltime, user, queue);
    }

    JsonNode json() throws IOException {
        return new ObjectMapper().readTree(out);
    }
}
