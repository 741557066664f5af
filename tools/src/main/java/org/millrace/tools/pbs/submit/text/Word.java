package org.millrace.tools.pbs.submit.text;

import java.util.List;
import java.util.stream.Collectors;

/**
 * One word of a command line or directive, without its quotes.
 *
 * @param listText the same, but with a backslash before each comma that was quoted inside a {@code NAME=VALUE}
 */
public record Word(String text, String listText) {
    static Word of(String text) {
        return new Word(text, text);
    }

    static Word joined(List<Word> parts) {
        return new Word(
                parts.stream().map(Word::text).collect(Collectors.joining()),
                parts.stream().map(Word::listText).collect(Collectors.joining()));
    }
}
