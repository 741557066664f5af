package org.millrace.tools.host;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jline.reader.Candidate;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.millrace.model.error.PbsError;
import org.millrace.tools.pbs.Caller;

/** Line editing, history and completion on this process's terminal. */
final class TerminalPrompt implements Caller.Prompt, AutoCloseable {
    private final Terminal terminal;
    private final LineReader reader;

    private TerminalPrompt(Terminal terminal, Function<String, List<String>> completions) {
        this.terminal = terminal;
        // What is typed belongs to the command: no "!" from history, and no backslash taken out.
        this.reader = LineReaderBuilder.builder()
                .terminal(terminal)
                .parser(new DefaultParser().escapeChars(null).quoteChars(new char[0]))
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                .completer((unused, line, candidates) -> completions
                        .apply(line.line().substring(0, line.cursor()))
                        .forEach(word -> candidates.add(candidate(word))))
                .build();
    }

    /** A word that ends in a dot, such as "resources_max.", is to be continued, and gets no blank after it. */
    private static Candidate candidate(String word) {
        return new Candidate(word, word, null, null, null, null, !word.endsWith("."));
    }

    static TerminalPrompt open(Function<String, List<String>> completions) {
        try {
            return new TerminalPrompt(
                    TerminalBuilder.builder().system(true).dumb(true).build(), completions);
        } catch (IOException failure) {
            throw PbsError.SYSTEM.saying("cannot open the terminal: " + failure.getMessage());
        }
    }

    /** Ctrl-C drops the line, as in a shell. */
    @Override
    public Optional<String> readLine(String prompt) {
        try {
            return Optional.of(reader.readLine(prompt));
        } catch (UserInterruptException dropped) {
            return Optional.of("");
        } catch (EndOfFileException end) {
            return Optional.empty();
        }
    }

    @Override
    public void close() throws IOException {
        terminal.close();
    }
}
