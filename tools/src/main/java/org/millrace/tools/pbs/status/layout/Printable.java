package org.millrace.tools.pbs.status.layout;

/** Makes users' text safe to show where programs read by line and people read on a terminal. */
public final class Printable {
    private Printable() {}

    /** Keeps text on one line: {@code \n} and {@code \f} are spelled out, and other controls shown as {@code ^[}. */
    public static String line(String text) {
        int plain = 0;
        while (plain < text.length() && !isControl(text.charAt(plain))) {
            plain++;
        }
        if (plain == text.length()) {
            return text;
        }
        StringBuilder shown = new StringBuilder(text.length() + 8).append(text, 0, plain);
        for (int i = plain; i < text.length(); i++) {
            char letter = text.charAt(i);
            switch (letter) {
                case '\n' -> shown.append("\\n");
                case '\f' -> shown.append("\\f");
                default -> appendVisibly(shown, letter);
            }
        }
        return shown.toString();
    }

    /** One field for a program that splits on blanks: never empty, and with no blank inside. */
    public static String cell(String text) {
        return text.isEmpty() ? "--" : line(text).replace(' ', '_').replace('\t', '_');
    }

    private static void appendVisibly(StringBuilder shown, char letter) {
        if (isControl(letter)) {
            shown.append('^').append((char) (letter + '@'));
        } else {
            shown.append(letter);
        }
    }

    private static boolean isControl(char letter) {
        return letter < ' ' && letter != '\t';
    }
}
