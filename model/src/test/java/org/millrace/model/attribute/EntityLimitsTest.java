package org.millrace.model.attribute;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.millrace.model.attribute.EntityLimits.Limit;
import org.millrace.model.attribute.EntityLimits.Scope;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.resource.ValueType;

class EntityLimitsTest {
    private final EntityLimits limits = EntityLimits.parse("[u:PBS_GENERIC=1],[u:bob=5],[g:staff=7],[o:PBS_ALL=9]");

    @Test
    void ownLimitBindsInPlaceOfTheGenericOne() {
        assertThat(limits.binding("bob", "staff", "none"))
                .extracting(Limit::value)
                .containsExactly("9", "5", "7");
        assertThat(limits.binding("eve", "guests", "none"))
                .extracting(Limit::value)
                .containsExactly("9", "1");
        assertThat(limits.limitFor(Scope.USER, "staff"))
                .hasValueSatisfying(limit -> assertThat(limit.isGeneric()).isTrue());
    }

    @Test
    void valuesTakeTheirResourcesFormAndBlanksAreDropped() {
        assertThat(EntityLimits.parse(" [ u : ann = 4G ] , [p:x=1.5gb]", ValueType.SIZE))
                .hasToString("[u:ann=4gb],[p:x=1536mb]");
        assertThat(EntityLimits.parse("[u:ann=1:30:00]", ValueType.DURATION)).hasToString("[u:ann=01:30:00]");
    }

    @Test
    void addingReplacesAnEntitysLimitAndRemovingNeedsNoValue() {
        EntityLimits changed =
                limits.with(EntityLimits.parse("[u:bob=6]")).without(EntityLimits.parse("[g:staff],[o:PBS_ALL=0]"));

        assertThat(changed).hasToString("[u:PBS_GENERIC=1],[u:bob=6]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "5",
                "[x:ann=1]",
                "[u:ann]",
                "[u:=1]",
                "[u:ann=-1]",
                "[u:ann=many]",
                "[o:ann=1]",
                "[u:PBS_ALL=1]",
                "[u:ann=1",
                "[u:a=1][u:b=2]"
            })
    void refusesWhatIsNotALimit(String text) {
        assertThatThrownBy(() -> EntityLimits.parse(text, ValueType.LONG))
                .isInstanceOfSatisfying(
                        PbsException.class,
                        refusal -> assertThat(refusal.advice()).isNotEmpty());
    }

    @Property(seed = "11")
    void printedLimitsReadBack(@ForAll("limitLists") List<Limit> entries) {
        EntityLimits original = EntityLimits.NONE.with(new EntityLimits(entries));

        assertThat(EntityLimits.parse(original.toString(), ValueType.LONG)).isEqualTo(original);
    }

    @Property(seed = "12", tries = 2000)
    void anyTextIsRefusedOrReadsBack(@ForAll("nearLimits") String text) {
        EntityLimits parsed;
        try {
            parsed = EntityLimits.parse(text, ValueType.LONG);
        } catch (PbsException refusal) {
            assertThat(refusal.error()).isEqualTo(PbsError.BAD_VALUE);
            return;
        }
        assertThat(EntityLimits.parse(parsed.toString())).isEqualTo(parsed);
    }

    @Provide
    Arbitrary<List<Limit>> limitLists() {
        return Combinators.combine(
                        Arbitraries.of(Scope.class),
                        Arbitraries.strings()
                                .withChars("abé_.-:@1")
                                .ofMinLength(1)
                                .ofMaxLength(5),
                        Arbitraries.integers().greaterOrEqual(0))
                .as((scope, name, most) -> new Limit(scope, scope.nameOf(name, name, name), most.toString()))
                .list()
                .ofMaxSize(8);
    }

    @Provide
    Arbitrary<String> nearLimits() {
        return Arbitraries.of(
                        "[", "]", "u", "o", ":", "=", ",", " ", "\n", "7", "-", "ann", "PBS_ALL", "[u:ann=", "[g:x=1]")
                .list()
                .ofMaxSize(8)
                .map(pieces -> String.join("", pieces));
    }
}
