package org.millrace.scheduler.filter;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Orders text by its bytes, except that runs of digits compare as numbers, so {@code v9} is less than {@code v10}. */
final class NaturalOrder {
    private static final Pattern PIECE = Pattern.compile("(?s)0*(\\d+)|.");

    private NaturalOrder() {}

    static int compare(String left, String right) {
        Matcher lefts = PIECE.matcher(left);
        Matcher rights = PIECE.matcher(right);
        while (true) {
            boolean moreLeft = lefts.find();
            boolean moreRight = rights.find();
            if (!moreLeft || !moreRight) {
                return Boolean.compare(moreLeft, moreRight);
            }
            int sign = lefts.group(1) != null && rights.group(1) != null
                    ? compareNumbers(lefts.group(1), rights.group(1))
                    : Integer.compare(
                            lefts.group().codePointAt(0), rights.group().codePointAt(0));
            if (sign != 0) {
                return sign;
            }
        }
    }

    /** Of any length, with no leading zeros. */
    private static int compareNumbers(String left, String right) {
        return left.length() == right.length() ? left.compareTo(right) : Integer.compare(left.length(), right.length());
    }
}
