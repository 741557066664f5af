package org.millrace.scheduler.placement;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.millrace.model.config.Config;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.policy.PolicySettings;
import org.millrace.model.request.Place;

/**
 * What the settings say about placement sets.
 *
 * @param keysByQueue each queue's {@code node_group_key}, with the server's under the empty name
 * @param spans whether a job that no set could ever hold may use all vnodes
 * @param groupsUnset whether the vnodes without a value make a set too
 */
public record SetPolicy(Map<String, List<String>> keysByQueue, boolean spans, boolean groupsUnset) {
    static final SetPolicy DEFAULT = new SetPolicy(Map.of(), true, true);

    public static SetPolicy of(Config config, PolicySettings settings) {
        Map<String, List<String>> keys = new HashMap<>();
        if (config.server().flag("node_group_enable")) {
            keys.put("", config.server().list("node_group_key"));
            config.all(ObjectKind.QUEUE).forEach(queue -> keys.put(queue.name(), queue.list("node_group_key")));
            keys.values().removeIf(List::isEmpty);
        }
        return new SetPolicy(keys, !settings.flag("do_not_span_psets"), !settings.flag("only_explicit_psets"));
    }

    /** The resources that group a job's vnodes: its own choice, else its queue's, else the server's. */
    List<String> keysFor(String queue, Place place) {
        String group = place.group();
        return group != null
                ? List.of(group)
                : keysByQueue.getOrDefault(queue, keysByQueue.getOrDefault("", List.of()));
    }
}
