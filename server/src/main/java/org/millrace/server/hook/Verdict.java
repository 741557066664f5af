package org.millrace.server.hook;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Verb;
import org.millrace.model.error.PbsException;
import org.millrace.schemas.node.NodeCommand;

/**
 * How hooks ended.
 *
 * @param rejection null if they accepted
 * @param job after a rejection, only the changes of the hook that rejected
 * @param vnodes by name
 */
record Verdict(@Nullable PbsException rejection, Changes job, Map<String, Changes> vnodes) {
    static Verdict failed(PbsException cause) {
        return new Verdict(cause, Changes.NONE, Map.of());
    }

    /** The changes to the job; throws the rejection, if there is one. */
    Changes orThrow() {
        if (rejection != null) {
            throw rejection;
        }
        return job;
    }

    /** The commands that make the changes to vnodes. */
    List<NodeCommand.ManageNode> vnodeCommands() {
        return vnodes.entrySet().stream()
                .map(vnode -> new NodeCommand.ManageNode(Verb.SET, vnode.getKey(), settings(vnode.getValue())))
                .toList();
    }

    private static List<Setting> settings(Changes changes) {
        return changes.values().entrySet().stream()
                .map(change -> change.getValue()
                        .map(value -> Setting.set(change.getKey(), value))
                        .orElse(Setting.unset(change.getKey())))
                .toList();
    }
}
