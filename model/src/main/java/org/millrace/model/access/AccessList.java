package org.millrace.model.access;

import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/**
 * Who is let in: entries such as {@code alice}, {@code -bob@login1} or {@code *.example.org}. An entry that starts
 * with a minus keeps out. The most specific entry that matches decides; with none, the answer is no, unless the list
 * has a lone {@code +}.
 */
public record AccessList(List<String> entries) {
    private static final Comparator<String> BY_WEIGHT =
            Comparator.comparingInt(AccessList::specificity).thenComparing(AccessList::keepsOut);

    /** For entries of the form {@code USER[@HOST]}. */
    public boolean admitsUser(Identity who) {
        return admits(pattern -> {
            int at = pattern.indexOf('@');
            String user = at < 0 ? pattern : pattern.substring(0, at);
            return (user.equals("*") || user.equals(who.user()))
                    && (at < 0 || matchesHost(pattern.substring(at + 1), who.host()));
        });
    }

    /** For entries that are groups. Any of the user's groups lets them in, unless another is kept out by name. */
    public boolean admitsMember(Identity who) {
        return who.groups().stream().noneMatch(group -> entries.contains("-" + group))
                && admits(pattern -> pattern.equals("*")
                        || pattern.equals(who.group())
                        || who.groups().contains(pattern));
    }

    public boolean admitsHost(String host) {
        return admits(pattern -> matchesHost(pattern, host));
    }

    /** Among equally specific entries, one that keeps out wins. */
    private boolean admits(Predicate<String> matches) {
        String deciding = null;
        for (String entry : entries) {
            boolean applies = pattern(entry).isEmpty() || matches.test(pattern(entry));
            if (applies && (deciding == null || BY_WEIGHT.compare(entry, deciding) > 0)) {
                deciding = entry;
            }
        }
        return deciding != null && !keepsOut(deciding);
    }

    /** A name beats any wildcard in its place; after that, the longer pattern says more. */
    private static int specificity(String entry) {
        String pattern = pattern(entry);
        int fixedCharacters = pattern.replace("@*", "").replace("*", "").length();
        return pattern.isEmpty() || pattern.startsWith("*") ? fixedCharacters : Short.MAX_VALUE + fixedCharacters;
    }

    private static boolean keepsOut(String entry) {
        return entry.startsWith("-");
    }

    private static String pattern(String entry) {
        return entry.startsWith("+") || entry.startsWith("-") ? entry.substring(1) : entry;
    }

    private static boolean matchesHost(String pattern, String host) {
        if (!pattern.startsWith("*")) {
            return pattern.equalsIgnoreCase(host);
        }
        int suffixLength = pattern.length() - 1;
        return host.regionMatches(true, host.length() - suffixLength, pattern, 1, suffixLength);
    }
}
