package org.millrace.model.mail;

import java.util.List;
import java.util.regex.Pattern;

/** The mail addresses that can be put in a header, and on a mailer's command line, as they are. */
public final class Addresses {
    /** No option, pipe, file, list or comment has this form. */
    private static final Pattern PLAIN = Pattern.compile("\\w[\\w.+='-]{0,63}(@\\w[\\w.-]{0,253})?");

    private Addresses() {}

    public static boolean isPlain(String address) {
        return PLAIN.matcher(address).matches();
    }

    /** The entries of {@code Mail_Users}, plain or not. */
    public static List<String> in(String list) {
        return Pattern.compile("[,;\\s]+")
                .splitAsStream(list)
                .filter(entry -> !entry.isEmpty())
                .distinct()
                .toList();
    }
}
