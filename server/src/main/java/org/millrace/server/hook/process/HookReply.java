package org.millrace.server.hook.process;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a hook writes when it ends. A null among the changes unsets.
 *
 * @param job changes, by attribute
 * @param vnodes changes, by vnode and then by attribute
 * @param failure set by the Python worker if the hook raised an exception: what the caller may be told of it
 * @param reboot false if a provisioned vnode is ready without one
 * @param refused with a rejection: the request is bad, and the vnode was left alone
 * @param report the values that a provisioned vnode really has, by resource
 * @param progname the program to launch in place of the job's own
 * @param argv its arguments, from its name for itself
 * @param env changes to its environment
 */
public record HookReply(
        @Nullable Boolean accept,
        @Nullable String message,
        @Nullable Map<String, @Nullable String> job,
        @Nullable Map<String, @Nullable Map<String, @Nullable String>> vnodes,
        @Nullable String failure,
        @Nullable Boolean reboot,
        @Nullable Boolean refused,
        @Nullable Map<String, @Nullable String> report,
        @Nullable String progname,
        @Nullable List<@Nullable String> argv,
        @Nullable Map<String, @Nullable String> env) {
    public boolean isAboutLaunching() {
        return progname != null || argv != null || env != null;
    }

    public boolean isAboutProvisioning() {
        return reboot != null || refused != null || report != null;
    }

    public boolean changesObjects() {
        return (job != null && !job.isEmpty()) || (vnodes != null && !vnodes.isEmpty());
    }
}
