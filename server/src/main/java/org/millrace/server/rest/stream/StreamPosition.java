package org.millrace.server.rest.stream;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.schemas.envelope.OwnerKind;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.server.events.HistoryGone;
import org.millrace.server.events.LoggedEvent;

/**
 * How far a stream has come in every shard. Its text is an event's id, such as {@code
 * admission:12~jobs:4,0,9~nodes:3,1}, so any server can go on from it.
 */
final class StreamPosition {
    private static final Pattern FAMILY = Pattern.compile("([^:]+):(\\d{1,18}(?:,\\d{1,18})*+)");

    /** The next offset to read, in the order of the layout. */
    private final Map<ShardId, Long> next = new LinkedHashMap<>();

    /** A shard with no offset is read from its start. */
    StreamPosition(List<ShardId> shards, Map<ShardId, Long> offsets) {
        shards.forEach(shard -> next.put(shard, offsets.getOrDefault(shard, 0L)));
    }

    /** @param ends of every shard, past which no id of this cluster can point */
    static StreamPosition parse(String id, List<ShardId> shards, Map<ShardId, Long> ends) {
        Map<String, List<ShardId>> families =
                new HashMap<>(shards.stream().collect(Collectors.groupingBy(ShardId::family)));
        Map<ShardId, Long> offsets = new HashMap<>();
        for (String part : id.split("~", -1)) {
            Matcher family = FAMILY.matcher(part);
            List<ShardId> members = family.matches() ? families.remove(family.group(1)) : null;
            String[] numbers = members == null ? new String[0] : family.group(2).split(",");
            if (members == null || numbers.length != members.size()) {
                throw foreign();
            }
            members.forEach(shard -> offsets.put(shard, Long.parseLong(numbers[shard.number()])));
        }
        // Only a scheduler can have been added since.
        boolean fits = shards.stream()
                .allMatch(shard -> offsets.containsKey(shard)
                        ? offsets.get(shard) <= ends.getOrDefault(shard, 0L)
                        : shard.kind() == OwnerKind.SCHEDULER);
        if (!fits) {
            throw foreign();
        }
        return new StreamPosition(shards, offsets);
    }

    private static PbsException foreign() {
        return PbsError.INVALID_REQUEST
                .saying("that is not the id of one of this cluster's events")
                .advising("send an id as it was received, or ask for from=start, from=now or from=TIME");
    }

    /** Refuses to go on if events that follow it have been trimmed. */
    StreamPosition within(Map<ShardId, Long> starts) {
        next.forEach((shard, offset) -> {
            if (offset < starts.getOrDefault(shard, 0L)) {
                throw HistoryGone.unread(shard);
            }
        });
        return this;
    }

    /** Takes in, from their start, the shards that are new. */
    void include(List<ShardId> shards) {
        shards.forEach(shard -> next.putIfAbsent(shard, 0L));
    }

    void pass(LoggedEvent event) {
        next.put(event.shard(), event.offset() + 1);
    }

    Map<ShardId, Long> offsets() {
        return Map.copyOf(next);
    }

    @Override
    public String toString() {
        Map<String, StringJoiner> families = new LinkedHashMap<>();
        next.forEach((shard, offset) -> families.computeIfAbsent(
                        shard.family(), name -> new StringJoiner(",", name + ":", ""))
                .add(offset.toString()));
        return families.values().stream().map(StringJoiner::toString).collect(Collectors.joining("~"));
    }
}
