package org.millrace.projections.accounting;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class FieldsTest {
    private static final String ONE_FIELD = "name=([^ \"';]*|\"[^\";]*\"|'[^';]*')";

    @Test
    void quotesOnlyWhatNeedsIt() {
        Fields fields = new Fields()
                .add("a", "plain")
                .add("b", "two words")
                .add("c", "say \"hi\"")
                .add("d", "x;y\nz");

        assertThat(fields).hasToString("a=plain b=\"two words\" c='say \"hi\"' d=x_y_z");
    }

    @Property(seed = "41")
    void anyTextStaysOneFieldOnOneLine(@ForAll("awkward") String text) {
        assertThat(new Fields().add("name", text).toString()).matches(ONE_FIELD).doesNotContain("\n", "\r");
    }

    @Provide
    Arbitrary<String> awkward() {
        return Arbitraries.strings().withChars("a= \"';\n\r\t\\é");
    }
}
