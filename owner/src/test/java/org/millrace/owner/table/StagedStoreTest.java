package org.millrace.owner.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.millrace.schemas.envelope.CommonRow.LastEvent;

class StagedStoreTest {
    @Property(seed = "1")
    void aRangeSeesStagedWritesAsIfTheyWereMade(
            @ForAll List<@IntRange(max = 30) Integer> stored,
            @ForAll List<@IntRange(min = -30, max = 30) Integer> changes,
            @ForAll @IntRange(min = 1, max = 10) int limit) {
        MemoryStore committed = new MemoryStore();
        MemoryStore expected = new MemoryStore();
        StagedStore staged = new StagedStore(committed);
        Stream.of(committed, expected)
                .forEach(store -> stored.forEach(n -> table(store).put(Key.of(n), new LastEvent(n))));

        for (Store store : List.of(staged, expected)) {
            for (int n : changes) {
                if (n < 0) {
                    table(store).remove(Key.of(-n));
                } else {
                    table(store).put(Key.of(n), new LastEvent(n));
                }
            }
        }

        assertThat(table(staged).first(Key.ALL, limit))
                .isEqualTo(table(expected).first(Key.ALL, limit));
        assertThat(table(staged).all()).isSortedAccordingTo(Comparator.comparingLong(LastEvent::sequence));
    }

    private static Table<LastEvent> table(Store store) {
        return new Table<>(store, "t", LastEvent.class);
    }
}
