package org.millrace.server.replay;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.millrace.owner.stream.StorePage;
import org.millrace.schemas.codec.UnreadableRecordException;
import org.millrace.schemas.envelope.OwnerKind;
import org.millrace.schemas.envelope.Row;
import org.millrace.schemas.envelope.RowRecord;
import org.millrace.schemas.topic.Codecs;
import org.millrace.schemas.topic.Wire;

/** Compares a page of a live store with the rows that the events give for the same keys. */
final class PageComparison {
    private static final int SHOWN_CHARACTERS = 200;

    private final OwnerKind kind;
    private final Wire wire;

    PageComparison(OwnerKind kind, Wire wire) {
        this.kind = kind;
        this.wire = wire;
    }

    /** @param after the key that the page follows */
    Optional<String> firstDifference(String after, StorePage page, SortedMap<String, Row> replayed) {
        // The least key that is greater than another is that one with a NUL added.
        SortedMap<String, Row> expected = page.last()
                ? replayed.tailMap(after + '\0')
                : replayed.subMap(after + '\0', page.rows().lastKey() + '\0');
        return Stream.concat(expected.keySet().stream(), page.rows().keySet().stream())
                .filter(key -> !key.equals(ReplayedShard.LAST_INPUT))
                .sorted()
                .distinct()
                .flatMap(key -> difference(page.rows().get(key), expected.get(key)).stream()
                        .map(what -> "row " + key + " " + what))
                .findFirst();
    }

    Optional<String> difference(byte @Nullable [] stored, @Nullable Row expected) {
        if (stored == null) {
            return Optional.ofNullable(expected)
                    .map(row -> "is not in the store, but the events give " + brief(json(row)));
        }
        Row live;
        try {
            live = wire.rows(kind).decode(stored).row();
        } catch (UnreadableRecordException garbage) {
            return Optional.of("cannot be read from the store: " + garbage.getMessage());
        }
        if (expected == null) {
            return Optional.of("is in the store, but no event puts it there: " + brief(json(live)));
        }
        return live.equals(expected) ? Optional.empty() : differingMember("", json(live), json(expected));
    }

    private static Optional<String> differingMember(String path, JsonNode live, JsonNode expected) {
        if (live.equals(expected)) {
            return Optional.empty();
        }
        if (live.isObject() && expected.isObject()) {
            return Stream.concat(live.properties().stream(), expected.properties().stream())
                    .map(Map.Entry::getKey)
                    .filter(name -> !live.path(name).equals(expected.path(name)))
                    .findFirst()
                    .flatMap(name -> differingMember(
                            path.isEmpty() ? name : path + "." + name, live.path(name), expected.path(name)));
        }
        return Optional.of(
                "has %s %s in the store, but the events give %s".formatted(path, brief(live), brief(expected)));
    }

    private JsonNode json(Row row) {
        return Codecs.rows(kind).toJson(new RowRecord(row)).path("row");
    }

    private static String brief(JsonNode json) {
        return json.isMissingNode() ? "unset" : StringUtils.abbreviate(json.toString(), SHOWN_CHARACTERS);
    }
}
