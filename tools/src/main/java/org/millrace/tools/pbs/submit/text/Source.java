package org.millrace.tools.pbs.submit.text;

/**
 * Where an option was written.
 *
 * @param line counted from 1; 0 unless it is in the script
 */
public record Source(Kind kind, int line) {
    public static final Source COMMAND_LINE = new Source(Kind.COMMAND_LINE, 0);
    public static final Source DEFAULTS = new Source(Kind.DEFAULTS, 0);

    private static final int LONGEST_QUOTE = 200;

    public enum Kind {
        DEFAULTS,
        SCRIPT,
        COMMAND_LINE
    }

    public static Source scriptLine(int line) {
        return new Source(Kind.SCRIPT, line);
    }

    /** Such as {@code line 3: -l walltime=soon}. */
    public String quote(String text) {
        String place = switch (kind) {
            case DEFAULTS -> "the server's default_qsub_arguments";
            case SCRIPT -> "line " + line;
            case COMMAND_LINE -> "command line";
        };
        return place + ": " + (text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text);
    }
}
