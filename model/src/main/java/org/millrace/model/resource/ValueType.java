package org.millrace.model.resource;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The type of an attribute or resource. Values are stored as canonical text. Numeric ones also have an amount, a whole
 * number that can be added up: bytes for sizes, seconds for times, thousandths for floats.
 */
public enum ValueType {
    LONG,
    FLOAT,
    SIZE,
    DURATION,
    BOOLEAN,
    STRING,
    /** Items with commas between them. */
    STRING_ARRAY,
    /** Seconds since 1970. */
    TIMESTAMP;

    private static final int FLOAT_DECIMALS = 3;
    private static final Pattern WHOLE = Pattern.compile("[+-]?\\d{1,18}");
    private static final Pattern DECIMAL =
            Pattern.compile("[+-]?(\\d{1,12}(\\.\\d{0,18})?|\\.\\d{1,18})([eE][+-]?\\d\\d?)?");
    private static final Pattern PLAIN_DECIMAL = Pattern.compile("-?\\d{1,12}(\\.\\d{1,18})?");
    private static final Pattern YES = Pattern.compile("(?i)t|true|y|yes|1");
    private static final Pattern NO = Pattern.compile("(?i)f|false|n|no|0");

    /** The one way that this value is stored and shown, or nothing if the text is not of this type. */
    public Optional<String> canonical(String text) {
        String bare = text.strip();
        return switch (this) {
            case LONG, TIMESTAMP -> matching(bare, WHOLE).map(digits -> Long.toString(Long.parseLong(digits)));
            case FLOAT ->
                matching(bare, DECIMAL).flatMap(digits -> matching(plain(new BigDecimal(digits)), PLAIN_DECIMAL));
            case SIZE -> Size.parse(bare).map(Size::toString);
            case DURATION -> Durations.parse(bare).map(Durations::format);
            case BOOLEAN ->
                matching(bare, YES)
                        .map(yes -> "True")
                        .or(() -> matching(bare, NO).map(no -> "False"));
            case STRING -> Optional.of(text);
            case STRING_ARRAY -> Optional.of(String.join(",", items(text)));
        };
    }

    public boolean isNumeric() {
        return this != BOOLEAN && this != STRING && this != STRING_ARRAY;
    }

    /** The amount of a valid value of a numeric type. */
    public long amount(String value) {
        return switch (this) {
            case LONG, TIMESTAMP -> Long.parseLong(value);
            case FLOAT ->
                new BigDecimal(value)
                        .movePointRight(FLOAT_DECIMALS)
                        .setScale(0, RoundingMode.UP)
                        .longValue();
            case SIZE -> Size.parse(value).orElseThrow().bytes();
            case DURATION -> Durations.parse(value).orElseThrow();
            case BOOLEAN, STRING, STRING_ARRAY -> throw new IllegalStateException(this + " has no amount");
        };
    }

    /** An amount as text. Sizes come in kb, as PBS shows what it has assigned. */
    public String format(long amount) {
        return switch (this) {
            case LONG, TIMESTAMP -> Long.toString(amount);
            case FLOAT -> plain(BigDecimal.valueOf(amount, FLOAT_DECIMALS));
            case SIZE -> Size.inKilobytes(amount).toString();
            case DURATION -> Durations.format(amount);
            case BOOLEAN, STRING, STRING_ARRAY -> throw new IllegalStateException(this + " has no amount");
        };
    }

    /** The items of a string array. */
    public static List<String> items(String value) {
        return Arrays.stream(value.split(","))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    private static Optional<String> matching(String text, Pattern form) {
        return form.matcher(text).matches() ? Optional.of(text) : Optional.empty();
    }

    private static String plain(BigDecimal number) {
        return number.stripTrailingZeros().toPlainString();
    }
}
