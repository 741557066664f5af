package org.millrace.model.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.millrace.model.error.PbsException;

class IndexSetTest {
    @Test
    void listsItsMembersInOrder() {
        assertThat(IndexSet.parse("7-9,1,3").stream()).containsExactly(1, 3, 7, 8, 9);
        assertThat(IndexSet.parse("1-10:4")).hasToString("1-9:4");
        assertThat(IndexSet.parse("0-999999999").size()).isEqualTo(1_000_000_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "10-1", "1-5:0", "a-b", "1,", "1-5,5", "-1", "1-9999999999"})
    void refusesWhatIsNoSetOfIndices(String text) {
        assertThatThrownBy(() -> IndexSet.parse(text)).isInstanceOf(PbsException.class);
    }

    @Provide
    Arbitrary<String> jumbles() {
        return Arbitraries.of("1", "3", "7-20", "25-40:4", "0", ",", ",", "-", ":")
                .list()
                .ofMaxSize(5)
                .map(pieces -> String.join("", pieces));
    }

    @Property(seed = "41", tries = 3000)
    void isReadBackAndAgreesWithItsMembers(@ForAll("jumbles") String text, @ForAll @IntRange(max = 50) int index) {
        if (IndexSet.isWellFormed(text)) {
            IndexSet set = IndexSet.parse(text);
            List<Integer> first = set.stream().limit(100).boxed().toList();

            assertThat(IndexSet.parse(set.toString())).isEqualTo(set);
            assertThat(first).hasSize(Math.min(100, set.size())).isSorted().doesNotHaveDuplicates();
            assertThat(set.contains(index)).isEqualTo(first.contains(index));
            assertThat(set.ceiling(index))
                    .isEqualTo(first.stream()
                            .mapToInt(member -> member)
                            .filter(member -> member >= index)
                            .findFirst());
        }
    }
}
