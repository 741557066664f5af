package org.millrace.model.error;

/** Points at a place in what someone typed. */
public final class Marks {
    private static final int REACH = 60;
    private static final String CUT = "...";

    private Marks() {}

    /** Three lines: the fault, the text around the place, and a caret under it. */
    public static String under(String text, int place, String fault) {
        int from = Math.max(0, place - REACH);
        int to = Math.min(text.length(), place + REACH);
        String before = oneLine((from > 0 ? CUT : "") + text.substring(from, place));
        String after = oneLine(text.substring(place, to) + (to < text.length() ? CUT : ""));
        return oneLine(fault) + "\n  " + before + after + "\n  " + " ".repeat(before.codePointCount(0, before.length()))
                + "^";
    }

    private static String oneLine(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " ");
    }
}
