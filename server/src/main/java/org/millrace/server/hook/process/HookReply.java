package org.millrace.server.hook.process;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a hook writes when it ends. A null among the changes unsets.
 *
 * @param job changes, by attribute
 * @param vnodes changes, by vnode and then by attribute
 * @param failure set by the Python worker if the hook raised an exception: what the caller may be told of it
 */
public record HookReply(
        @Nullable Boolean accept,
        @Nullable String message,
        @Nullable Map<String, @Nullable String> job,
        @Nullable Map<String, @Nullable Map<String, @Nullable String>> vnodes,
        @Nullable String failure) {}
