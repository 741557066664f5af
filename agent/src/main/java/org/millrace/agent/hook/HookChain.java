package org.millrace.agent.hook;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.FailAction;
import org.millrace.model.config.HookEvent;
import org.millrace.schemas.run.HookRunner;
import org.millrace.schemas.run.Lookup;
import org.millrace.schemas.run.NodeHooks;

/** Runs the hooks of one event on this host, in order, until one does not accept. It makes their changes to vnodes. */
final class HookChain {
    private static final String FAILURE_COMMENT = "offlined by hook '%s' due to hook error";
    private static final Pattern ANY_FAILURE_COMMENT = Pattern.compile(FAILURE_COMMENT.formatted(".*"));

    private final String host;
    private final HookRunner runner;
    private final HookServer server;
    private final NodeHooks all;

    /** What the hooks of an event are told and may change, besides vnodes. */
    interface Subject {
        Map<String, Object> details();

        default void follow(HookRunner.Result accepted) {}
    }

    /** @param offlined whether they took a vnode offline */
    record Outcome(Optional<String> objection, boolean offlined) {}

    HookChain(String host, HookRunner runner, HookServer server, NodeHooks all) {
        this.host = host;
        this.runner = runner;
        this.server = server;
        this.all = all;
    }

    Outcome run(HookEvent event, List<ConfigObject> hooks, Subject subject) {
        boolean offlined = false;
        for (ConfigObject hook : hooks) {
            SortedMap<String, SortedMap<String, String>> vnodes =
                    server.patiently(desk -> desk.lookUp(new Lookup("node", "", "", true)));
            Map<String, Object> details = new TreeMap<>(subject.details());
            details.put("host", host);
            details.put("vnode_list", vnodes);
            HookRunner.Result result =
                    runner.run(hook, event, details, all, lookup -> server.once(desk -> desk.lookUp(lookup)));
            SortedMap<String, SortedMap<String, String>> changes = changesToVnodes(hook, event, result, vnodes);
            if (!changes.isEmpty()) {
                var unused = server.patiently(desk -> {
                    desk.changeVnodes(hook.name(), changes);
                    return changes;
                });
            }
            offlined |= changes.values().stream().anyMatch(change -> "offline".equals(change.get("state")));
            if (result.verdict() != HookRunner.Verdict.ACCEPTED) {
                return new Outcome(Optional.of(result.message()), offlined);
            }
            subject.follow(result);
        }
        return new Outcome(Optional.empty(), offlined);
    }

    /** The hook's own, over those of its {@code fail_action}. A vnode that is offline already keeps its comment. */
    private static SortedMap<String, SortedMap<String, String>> changesToVnodes(
            ConfigObject hook,
            HookEvent event,
            HookRunner.Result result,
            SortedMap<String, SortedMap<String, String>> vnodes) {
        boolean offlines =
                result.verdict() == HookRunner.Verdict.FAILED && FailAction.OFFLINE_VNODES.isTakenBy(hook, event);
        boolean clears = result.verdict() == HookRunner.Verdict.ACCEPTED
                && FailAction.CLEAR_VNODES_UPON_RECOVERY.isTakenBy(hook, event);
        SortedMap<String, SortedMap<String, String>> changes = new TreeMap<>();
        vnodes.forEach((name, attributes) -> {
            SortedMap<String, String> change = new TreeMap<>();
            if (offlines && !attributes.getOrDefault("state", "").contains("offline")) {
                change.putAll(Map.of("state", "offline", "comment", FAILURE_COMMENT.formatted(hook.name())));
            } else if (clears
                    && ANY_FAILURE_COMMENT
                            .matcher(attributes.getOrDefault("comment", ""))
                            .matches()) {
                change.putAll(Map.of("state", "free", "comment", ""));
            }
            change.putAll(result.vnodes().getOrDefault(name, new TreeMap<>()));
            if (!change.isEmpty()) {
                changes.put(name, change);
            }
        });
        return changes;
    }
}
