package org.millrace.model.attribute;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ValueType;

class AttributeTableTest {

    @ParameterizedTest
    @EnumSource(ObjectKind.class)
    void namesAreDistinctInAnyCaseAndDefaultsAreCanonical(ObjectKind kind) {
        AttributeTable table = kind.attributes();

        assertThat(table.all())
                .allSatisfy(row -> assertThat(table.find(row.name().toUpperCase(Locale.ROOT)))
                        .contains(row));
        table.defaults()
                .forEach((name, value) ->
                        assertThat(table.require(name).canonical(value)).isEqualTo(value));
    }

    @Test
    void listingsFollowTheTableAndThenThePartsName() {
        List<String> names =
                List.of("queue_type", "resources_max.mem", "resources_max.ncpus", "enabled", "added_later");

        assertThat(names).isSortedAccordingTo(AttributeTable.QUEUE.order());
    }

    @Test
    void partHasTheTypeOfItsResourceButALimitIsText() {
        assertThat(AttributeTable.QUEUE.typeOf("resources_max.mem", ResourceCatalog.BUILT_IN))
                .isEqualTo(ValueType.SIZE);
        assertThat(AttributeTable.QUEUE.typeOf("max_run_res.mem", ResourceCatalog.BUILT_IN))
                .isEqualTo(ValueType.STRING);
        assertThat(AttributeTable.QUEUE.typeOf("Priority", ResourceCatalog.BUILT_IN))
                .isEqualTo(ValueType.LONG);
    }

    @Test
    void valuePastItsLengthIsRefusedWithoutBeingEchoed() {
        AttributeDef name = AttributeTable.JOB.require("Job_Name");

        assertThat(name.canonical("x".repeat(236))).hasSize(236);
        assertThatThrownBy(() -> name.canonical("x".repeat(237)))
                .isInstanceOfSatisfying(
                        PbsException.class,
                        refusal -> assertThat(refusal.advice()).isEqualTo("Job_Name takes at most 236 characters"));
    }

    @Test
    void largestHookScriptIsAccepted() {
        String script = Base64.getEncoder().encodeToString(new byte[192 << 10]);

        assertThat(AttributeTable.HOOK.require("script").canonical(script)).isEqualTo(script);
    }

    @Property(seed = "7", tries = 3000)
    void anyTextIsRefusedOrStoredInAFormThatReadsBackTheSame(
            @ForAll("rows") AttributeDef row, @ForAll("texts") String text) {
        String stored;
        try {
            stored = row.canonical(text);
        } catch (PbsException refusal) {
            assertThat(refusal.error()).isEqualTo(PbsError.BAD_VALUE);
            assertThat(refusal.advice()).startsWith(row.name()).doesNotContain("\n");
            return;
        }
        assertThat(row.canonical(stored)).isEqualTo(stored).doesNotContain("\n");
    }

    @Provide
    Arbitrary<AttributeDef> rows() {
        return Arbitraries.of(Arrays.stream(ObjectKind.values())
                .flatMap(kind -> kind.attributes().all().stream())
                .filter(row -> !row.isReadOnly() && row.shape() == AttributeDef.Shape.VALUE)
                .toList());
    }

    @Provide
    Arbitrary<String> texts() {
        return Arbitraries.oneOf(
                Arbitraries.strings().ofMaxLength(12),
                Arbitraries.strings().withChars("019-+:,@* \ntneouh").ofMaxLength(6),
                Arbitraries.longs().map(Object::toString));
    }
}
