package org.millrace.tools.schedconfig;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;

/** A line of one of OpenPBS's scheduler files that is neither empty nor a comment. */
record Line(Path file, int number, String text) {
    private static final int MOST_BYTES = 1 << 20;
    private static final Pattern INVISIBLE = Pattern.compile("[\\uFEFF\\u200B\\u2060\\u00AD\\x1A]");

    /** Undoes what editors and word processors do to blanks and quotes. */
    static List<Line> readAll(Path file) throws IOException {
        byte[] bytes;
        try (InputStream input = Files.newInputStream(file)) {
            bytes = input.readNBytes(MOST_BYTES + 1);
        }
        if (bytes.length > MOST_BYTES) {
            throw PbsError.TOO_LARGE.saying(file + " is larger than 1 MB");
        }
        List<Line> lines = new ArrayList<>();
        int number = 0;
        for (String raw : new String(bytes, UTF_8).lines().toList()) {
            String text = INVISIBLE
                    .matcher(raw)
                    .replaceAll("")
                    .replaceAll("\\p{Zs}", " ")
                    .replaceAll("[“”„]", "\"")
                    .strip();
            number++;
            if (!text.isEmpty() && !text.startsWith("#") && !text.startsWith("*")) {
                lines.add(new Line(file, number, text));
            }
            if (text.indexOf('\0') >= 0) {
                throw new Line(file, number, text).fault("this is not UTF-8 text; save the file as UTF-8");
            }
        }
        return lines;
    }

    /** Those before any comment. */
    List<String> words() {
        return List.of(text.replaceFirst("\\s#.*", "").strip().split("\\s+"));
    }

    /** For text that is kept. Comments may be in any encoding. */
    String readable(String part) {
        if (part.indexOf('\uFFFD') >= 0) {
            throw fault("this is not UTF-8 text; save the file as UTF-8");
        }
        return part;
    }

    String says(String message) {
        return file + ", line " + number + ": " + message;
    }

    PbsException fault(String problem) {
        return PbsError.BAD_VALUE.saying(says(problem));
    }
}
