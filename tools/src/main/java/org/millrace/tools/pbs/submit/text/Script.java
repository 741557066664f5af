package org.millrace.tools.pbs.submit.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.millrace.model.Limits;

/**
 * A job script, split into the directives of its header and the bytes to run. Only the header is read as text, so an
 * archive appended to a script arrives intact.
 */
public record Script(byte[] content, List<Directive> directives) {
    private static final byte[] BYTE_ORDER_MARK = "\ufeff".getBytes(UTF_8);
    /** Room for a whole environment in {@code -v} lines, and as much again. */
    private static final int DIRECTIVE_BYTES = 2 * Limits.ENVIRONMENT_BYTES;

    /** @param text what follows the prefix, with any continuation lines */
    public record Directive(int line, String text) {}

    /** @param prefix such as {@code #PBS}; if empty, no line is a directive */
    public static Script read(byte[] typed, String prefix, Notes notes) {
        boolean marked = Arrays.equals(
                typed, 0, Math.min(typed.length, BYTE_ORDER_MARK.length), BYTE_ORDER_MARK, 0, BYTE_ORDER_MARK.length);
        Reader reader = new Reader(typed, marked ? BYTE_ORDER_MARK.length : 0, prefix);
        reader.readHeader();
        reader.readBody(notes);
        if (reader.content.size() == 0) {
            notes.add("the script is empty, so the job will do nothing");
        }
        // An empty script would read as a job that is a command.
        byte[] content = reader.content.size() == 0 ? new byte[] {'\n'} : reader.content.toByteArray();
        return new Script(content, List.copyOf(reader.directives));
    }

    private static final class Reader {
        private final byte[] bytes;
        private final String prefix;
        private final ByteArrayOutputStream content = new ByteArrayOutputStream();
        private final List<Directive> directives = new ArrayList<>();
        private int start;
        private int line;
        private int directiveBytes;
        private boolean carriageReturns;
        private boolean bareCarriageReturns;

        Reader(byte[] bytes, int start, String prefix) {
            this.bytes = bytes;
            this.start = start;
            this.prefix = prefix;
        }

        /** Takes the first command too, since its line end counts in telling a script saved on Windows. */
        void readHeader() {
            while (start < bytes.length) {
                String text = nextHeaderLine(false);
                Optional<String> options = afterPrefix(text);
                if (options.isPresent()) {
                    readDirective(options.get());
                } else if (!text.isEmpty() && !text.startsWith("#") && !(line == 1 && text.equals(":"))) {
                    return;
                }
            }
        }

        private void readDirective(String first) {
            int firstLine = line;
            StringBuilder whole = new StringBuilder();
            String part = first;
            while (withinLimit(part).endsWith("\\") && !ShellWords.hasComment(part)) {
                whole.append(part, 0, part.length() - 1);
                String next = start < bytes.length ? nextHeaderLine(true) : "";
                part = afterPrefix(next).orElse(next);
            }
            String text = whole.append(part).toString().strip();
            if (!text.isEmpty()) {
                directives.add(new Directive(firstLine, text));
            }
        }

        private String withinLimit(String part) {
            directiveBytes += part.length();
            if (directiveBytes > DIRECTIVE_BYTES) {
                throw new Refusal(
                        Refusal.FAILURE,
                        "directive error: the directives are longer than " + (DIRECTIVE_BYTES >> 20) + " MB",
                        Source.scriptLine(line).quote(part));
            }
            return part;
        }

        /** A continuation keeps the blanks that it starts with, and is made a comment so that no shell runs it. */
        private String nextHeaderLine(boolean continuation) {
            int end = endOfLine(true);
            String text = new String(bytes, start, end - start, UTF_8);
            if (text.indexOf('\0') >= 0) {
                throw new Refusal(
                        Refusal.FAILURE,
                        "file must be an ascii script",
                        "line " + (line + 1) + " is not text; save the script as UTF-8, or put -- before a program");
            }
            String bare = withoutBlanks(text);
            if (continuation && !bare.startsWith("#")) {
                content.write('#');
            }
            copyLine(end);
            boolean indented =
                    continuation && !text.startsWith(bare) && afterPrefix(bare).isEmpty();
            return indented ? " " + bare : bare;
        }

        void readBody(Notes notes) {
            boolean noted = false;
            // Where an archive follows a Unix header, there is no telling which CR is the archive's own.
            boolean mendsLineEnds = carriageReturns || !isBinary(bytes.length);
            while (start < bytes.length) {
                int end = endOfLine(mendsLineEnds);
                if (isBinary(end)) {
                    break;
                }
                String text = noted ? "" : withoutBlanks(new String(bytes, start, end - start, UTF_8));
                if (afterPrefix(text).isPresent()) {
                    noted = true;
                    notes.add(Source.scriptLine(line + 1).quote(text) + ": ignored, since it follows a command");
                }
                copyLine(end);
            }
            content.write(bytes, start, bytes.length - start);
            if (carriageReturns) {
                notes.add("the script's lines end in CR LF, as on Windows; it will run with LF");
            }
        }

        private int endOfLine(boolean atCarriageReturn) {
            int end = start;
            while (end < bytes.length && bytes[end] != '\n' && !(atCarriageReturn && endsLine(end))) {
                end++;
            }
            return end;
        }

        /** A CR alone is text, unless the script's first line ends in one. */
        private boolean endsLine(int at) {
            if (bytes[at] != '\r') {
                return false;
            }
            boolean alone = at + 1 < bytes.length && bytes[at + 1] != '\n';
            bareCarriageReturns |= alone && line == 0;
            return !alone || bareCarriageReturns;
        }

        private void copyLine(int end) {
            content.write(bytes, start, end - start);
            start = end;
            if (end < bytes.length) {
                content.write('\n');
                boolean carriageReturn = bytes[start++] == '\r';
                carriageReturns |= carriageReturn;
                if (carriageReturn && start < bytes.length && bytes[start] == '\n') {
                    start++;
                }
            }
            line++;
        }

        private boolean isBinary(int end) {
            for (int i = start; i < end; i++) {
                if (bytes[i] >= 0 && bytes[i] < ' ' && "\t\n\r\f\u001b".indexOf(bytes[i]) < 0) {
                    return true;
                }
            }
            return false;
        }

        private Optional<String> afterPrefix(String text) {
            if (prefix.isEmpty() || !text.startsWith(prefix)) {
                return Optional.empty();
            }
            String rest = text.substring(prefix.length());
            boolean wholeWord = rest.isEmpty() || ShellWords.isBlank(rest.charAt(0)) || rest.startsWith("-");
            return wholeWord ? Optional.of(rest) : Optional.empty();
        }

        private static String withoutBlanks(String text) {
            int from = 0;
            int to = text.length();
            while (from < to && ShellWords.isBlank(text.charAt(from))) {
                from++;
            }
            while (from < to && ShellWords.isBlank(text.charAt(to - 1))) {
                to--;
            }
            return text.substring(from, to);
        }
    }
}
