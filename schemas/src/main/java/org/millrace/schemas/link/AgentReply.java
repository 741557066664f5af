package org.millrace.schemas.link;

import org.jspecify.annotations.Nullable;
import org.millrace.schemas.run.Launch;
import org.millrace.schemas.run.RunList;

/** What a server answers an agent. A member is there only if it was asked for. */
public record AgentReply(@Nullable RunList runs, @Nullable Launch launch) {
    public static final AgentReply NOTHING = new AgentReply(null, null);
}
