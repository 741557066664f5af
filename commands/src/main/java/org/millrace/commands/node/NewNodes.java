package org.millrace.commands.node;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.millrace.model.attribute.Allowed;
import org.millrace.model.error.PbsError;
import org.millrace.owner.Step;

/** Names and numbers new vnodes. */
final class NewNodes {
    private static final Pattern NAME = Pattern.compile("\\w[\\w.\\[\\]-]{0,254}");
    private static final Pattern LAST_NUMBER = Pattern.compile("(\\d{1,4})\\D*$");
    private static final int PLACES_IN_A_MILLISECOND = 10_000;

    private NewNodes() {}

    static NodeDraft start(NodeState state, String name, String host, Step step) {
        if (!NAME.matcher(name).matches()) {
            throw PbsError.INVALID_NAME
                    .about(Allowed.quoted(name))
                    .advising("a vnode's name has letters, digits and _.-[]");
        }
        return NodeDraft.fresh(name, serial(state, name, step), host);
    }

    /**
     * Shards share no counter, so serials come from the clock. Within a millisecond the number in the name orders
     * them, which puts n1 before n2. The shard's number comes last and makes them unique.
     */
    private static long serial(NodeState state, String name, Step step) {
        Matcher number = LAST_NUMBER.matcher(name);
        long place = step.now().toEpochMilli() * PLACES_IN_A_MILLISECOND
                + (number.find() ? Long.parseLong(number.group(1)) : 0);
        int shards = step.layout().nodeShards();
        return Math.max(
                place * shards + step.shard().number(),
                state.lastSerial() / shards * shards + shards + step.shard().number());
    }
}
