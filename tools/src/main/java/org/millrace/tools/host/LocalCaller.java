package org.millrace.tools.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.millrace.tools.pbs.RawTerminal;

/** The process that this JVM is. */
final class LocalCaller extends DescribedCaller implements AutoCloseable {
    private final PrintWriter out = new PrintWriter(System.out, false, UTF_8);
    private final PrintWriter err = new PrintWriter(System.err, false, UTF_8);
    private final List<TerminalPrompt> prompts = new ArrayList<>();

    LocalCaller(Hello hello) {
        super(hello);
    }

    @Override
    public byte[] readFile(String path, int limit) throws IOException {
        try (InputStream file = new FileInputStream(path)) {
            return file.readNBytes(limit);
        } catch (FileNotFoundException failure) {
            throw inSystemsWords(failure);
        }
    }

    @Override
    public byte[] readInput(int limit) throws IOException {
        return System.in.readNBytes(limit);
    }

    @Override
    public void writeFile(String path, byte[] content) throws IOException {
        try (OutputStream file = new FileOutputStream(path)) {
            file.write(content);
        } catch (FileNotFoundException failure) {
            throw inSystemsWords(failure);
        }
    }

    @Override
    public PrintWriter out() {
        return out;
    }

    @Override
    public PrintWriter err() {
        return err;
    }

    @Override
    public Prompt prompt(Function<String, List<String>> completions) {
        TerminalPrompt terminal = TerminalPrompt.open(completions);
        prompts.add(terminal);
        return text -> {
            out.flush();
            err.flush();
            return terminal.readLine(text);
        };
    }

    @Override
    public RawTerminal rawTerminal() {
        return OwnTerminal.open();
    }

    @Override
    public boolean isPresent() {
        return true;
    }

    @Override
    public void close() throws IOException {
        for (TerminalPrompt prompt : prompts) {
            prompt.close();
        }
    }

    /** Java writes "PATH (WORDS)". */
    private static IOException inSystemsWords(FileNotFoundException failure) {
        return new IOException(String.valueOf(failure.getMessage()).replaceFirst("(?s).* \\((.*)\\)$", "$1"), failure);
    }
}
