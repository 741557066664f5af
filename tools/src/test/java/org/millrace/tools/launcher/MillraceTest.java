package org.millrace.tools.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

class MillraceTest {
    static Stream<CommandLine> commands() {
        return withSubcommands(Millrace.commandLine());
    }

    private static Stream<CommandLine> withSubcommands(CommandLine command) {
        return Stream.concat(
                Stream.of(command), command.getSubcommands().values().stream().flatMap(MillraceTest::withSubcommands));
    }

    @ParameterizedTest
    @MethodSource("commands")
    void everyCommandHasHelpWithAnExample(CommandLine command) {
        String name = command.getCommandSpec().qualifiedName();
        StringWriter out = new StringWriter();

        int status = Millrace.commandLine()
                .setOut(new PrintWriter(out))
                .execute(Stream.of((name + " --help").split(" ")).skip(1).toArray(String[]::new));

        assertThat(status).isZero();
        assertThat(out.toString()).containsSubsequence("Example:", name);
    }

    @ParameterizedTest
    @CsvSource({
        "statsu, millrace status",
        "up --node 4, --nodes",
        "agent restart, NODE",
        "agent --config /no/such.conf, /no/such.conf",
        "@file, @file"
    })
    void aMistakeGetsAShortMessageAndStatusTwo(String line, String hint) {
        StringWriter err = new StringWriter();

        int status = Millrace.commandLine().setErr(new PrintWriter(err)).execute(line.split(" "));

        assertThat(status).isEqualTo(2);
        assertThat(err.toString()).startsWith("millrace: ").contains(hint).doesNotContain("Exception");
    }
}
