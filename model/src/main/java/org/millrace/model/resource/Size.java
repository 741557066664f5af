package org.millrace.model.resource;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An amount of memory or disk, in the unit that it was given in.
 *
 * @param power the unit, as a power of 1024
 */
public record Size(long count, int power) {
    private static final List<String> UNITS = List.of("b", "kb", "mb", "gb", "tb", "pb");
    private static final Pattern FORM = Pattern.compile("(?i)(\\d{1,18}(?:\\.\\d{1,18})?)\\s*(?:([kmgtp])i?)?([bw])?");
    private static final BigDecimal STEP = BigDecimal.valueOf(1024);
    private static final BigDecimal WORD_BYTES = BigDecimal.valueOf(8);
    /** From here on, the count would not be read back. */
    private static final long TOO_MANY = 1_000_000_000_000_000_000L;

    public static Optional<Size> parse(String text) {
        Matcher size = FORM.matcher(text);
        if (!size.matches()) {
            return Optional.empty();
        }
        BigDecimal count = new BigDecimal(size.group(1));
        int power = size.group(2) == null ? 0 : UNITS.indexOf(size.group(2).toLowerCase(Locale.ROOT) + "b");
        if ("w".equalsIgnoreCase(size.group(3))) {
            count = count.multiply(WORD_BYTES);
        }
        if (count.stripTrailingZeros().scale() > 0 && power > 0) {
            count = count.multiply(STEP);
            power--;
        }
        BigInteger whole = count.setScale(0, RoundingMode.UP).toBigInteger();
        boolean fits = whole.shiftLeft(10 * power).bitLength() < Long.SIZE - 1 && whole.longValue() < TOO_MANY;
        return fits ? Optional.of(new Size(whole.longValue(), power)) : Optional.empty();
    }

    /** Rounded up to whole kilobytes. */
    public static Size inKilobytes(long bytes) {
        return new Size(-Math.floorDiv(-bytes, 1024), 1);
    }

    /** In the largest unit that holds it exactly, kb at the least. */
    public static Size inLargestUnit(long bytes) {
        Size size = inKilobytes(bytes);
        while (size.count != 0 && size.count % 1024 == 0 && size.power < UNITS.size() - 1) {
            size = new Size(size.count / 1024, size.power + 1);
        }
        return size;
    }

    public long bytes() {
        return count << (10 * power);
    }

    @Override
    public String toString() {
        return count + UNITS.get(power);
    }
}
