package org.millrace.schemas.link;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.millrace.schemas.run.Launch;
import org.millrace.schemas.run.NodeHooks;
import org.millrace.schemas.run.RunList;
import org.millrace.schemas.run.Switchboard;

/** What a server answers an agent. A member is there only if it was asked for. */
public record AgentReply(
        @Nullable RunList runs,
        @Nullable Launch launch,
        @Nullable NodeHooks hooks,
        SortedMap<String, SortedMap<String, String>> found,
        List<Switchboard.Call> calls) {
    public static final AgentReply NOTHING = new AgentReply(null, null);

    public AgentReply(@Nullable RunList runs, @Nullable Launch launch) {
        this(runs, launch, null, new TreeMap<>(), List.of());
    }

    public static AgentReply ofHooks(NodeHooks hooks) {
        return new AgentReply(null, null, hooks, new TreeMap<>(), List.of());
    }

    public static AgentReply ofFound(SortedMap<String, SortedMap<String, String>> found) {
        return new AgentReply(null, null, null, found, List.of());
    }

    public static AgentReply ofCalls(List<Switchboard.Call> calls) {
        return new AgentReply(null, null, null, new TreeMap<>(), calls);
    }
}
