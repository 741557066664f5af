package org.millrace.agent.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Instructions for the shepherd: {@code key=value} words, each ended by a NUL, so that any text passes unchanged. */
public final class Words {
    private final List<String> words = new ArrayList<>();

    /** A missing file has no words. */
    public static Words read(Path file) throws IOException {
        Words read = new Words();
        try {
            Collections.addAll(read.words, new String(Files.readAllBytes(file), UTF_8).split("\0"));
            return read;
        } catch (NoSuchFileException e) {
            return read;
        }
    }

    public Words add(String key, Object value) {
        String word = key + "=" + value;
        if (word.indexOf('\0') >= 0) {
            throw new IllegalArgumentException(
                    "a NUL character cannot be passed to a program, in one " + key + " value");
        }
        words.add(word);
        return this;
    }

    public Words addEach(String key, Collection<?> values) {
        values.forEach(value -> add(key, value));
        return this;
    }

    public Words addAll(Words others) {
        words.addAll(others.words);
        return this;
    }

    public List<String> all(String key) {
        String prefix = key + "=";
        return words.stream()
                .filter(word -> word.startsWith(prefix))
                .map(word -> word.substring(prefix.length()))
                .toList();
    }

    public Optional<String> first(String key) {
        return all(key).stream().findFirst();
    }

    public boolean has(String key) {
        return first(key).isPresent();
    }

    public byte[] bytes() {
        return toString().getBytes(UTF_8);
    }

    @Override
    public String toString() {
        return words.isEmpty() ? "" : String.join("\0", words) + "\0";
    }
}
