package org.millrace.server.events;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.topic.Codecs;

/** An event, and where in the log it is. */
public record LoggedEvent(ShardId shard, long offset, EventRecord record) {
    public String type() {
        return record.event().getClass().getSimpleName();
    }

    /** {@code shard}, {@code offset}, {@code sequence}, {@code at}, {@code by} and {@code event}. */
    public ObjectNode toJson() {
        return JsonNodeFactory.instance
                .objectNode()
                .put("shard", shard.toString())
                .put("offset", offset)
                .setAll(Codecs.events(shard.kind()).toJson(record));
    }
}
