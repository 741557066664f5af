package org.millrace.model.resource;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueTypeTest {
    @ParameterizedTest
    @CsvSource({
        "DURATION, 90m, 01:30:00",
        "DURATION, 2H, 02:00:00",
        "DURATION, 45s, 00:00:45",
        "DURATION, 1-12:00:00, 36:00:00",
        "DURATION, 10:00.5, 00:10:00",
        "SIZE, 4g, 4gb",
        "SIZE, 12kB, 12kb",
        "SIZE, 4 GiB, 4gb",
        "SIZE, 0.1kb, 103b",
        "SIZE, 2.0gb, 2gb",
        "SIZE, 2kw, 16kb",
        "LONG, +007, 7",
        "FLOAT, 1.50, 1.5",
        "FLOAT, 1e5, 100000",
        "BOOLEAN, y, True",
        "BOOLEAN, FALSE, False",
        "STRING_ARRAY, 'a, b,,c', 'a,b,c'"
    })
    void hasOneFormForEachValue(ValueType type, String typed, String canonical) {
        assertThat(type.canonical(typed)).contains(canonical);
    }

    @ParameterizedTest
    @CsvSource({
        "DURATION, ''",
        "DURATION, 1:2:3:4:5",
        "DURATION, 30m1h",
        "DURATION, 9999999999d",
        "SIZE, -1gb",
        "SIZE, 8192pb",
        "SIZE, 500000000000000000w",
        "LONG, 2.5",
        "LONG, 9999999999999999999",
        "FLOAT, NaN",
        "FLOAT, 1e99",
        "BOOLEAN, maybe"
    })
    void refusesWhatIsMalformedOrTooLarge(ValueType type, String typed) {
        assertThat(type.canonical(typed)).isEmpty();
    }

    @Provide
    Arbitrary<String> jumbles() {
        return Arbitraries.of(
                        "0", "1", "999999999", "9", ".", ":", "-", "e", "d", "h", "m", "k", "p", "w", "b", " ", ",")
                .list()
                .ofMaxSize(5)
                .map(pieces -> String.join("", pieces));
    }

    @Property(seed = "31", tries = 10_000)
    void canonicalTextIsReadBackUnchanged(@ForAll ValueType type, @ForAll("jumbles") String typed) {
        type.canonical(typed).ifPresent(canonical -> {
            assertThat(type.canonical(canonical)).contains(canonical);
            if (type.isNumeric()) {
                assertThat(type.amount(canonical)).isEqualTo(type.amount(typed.strip()));
            }
        });
    }

    @Property(seed = "32", tries = 500)
    void printedAmountsAreReadBack(@ForAll @LongRange(max = 1L << 40) long amount) {
        assertThat(Durations.parse(Durations.format(amount))).contains(amount);
        assertThat(ValueType.FLOAT.amount(ValueType.FLOAT.format(amount))).isEqualTo(amount);
        assertThat(ValueType.SIZE.amount(Size.inLargestUnit(amount).toString())).isBetween(amount, amount + 1023);
    }
}
