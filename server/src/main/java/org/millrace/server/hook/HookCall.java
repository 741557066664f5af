package org.millrace.server.hook;

import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.HookEvent;

/**
 * One event, for all of its hooks.
 *
 * @param job the attributes that hooks see and change; null for an event that is about no job
 * @param details the other members of the event, by their names in JSON
 */
record HookCall(
        HookEvent event,
        String requestor,
        String requestorHost,
        @Nullable SortedMap<String, String> job,
        Map<String, Object> details) {

    HookCall with(String detail, Object value) {
        Map<String, Object> more = new TreeMap<>(details);
        more.put(detail, value);
        return new HookCall(event, requestor, requestorHost, job, more);
    }

    /** The event as one hook gets it, after the changes of those before it. */
    Map<String, Object> inputOf(ConfigObject hook, Changes earlier, String serverName) {
        Map<String, Object> input = new TreeMap<>(details);
        input.put("event", event.word());
        input.put("server", serverName);
        input.put("hook_name", hook.name());
        input.put("requestor", requestor);
        input.put("requestor_host", requestorHost);
        input.put("alarm", hook.number("alarm").orElseThrow());
        input.put("debug", hook.flag("debug"));
        hook.number("freq").ifPresent(seconds -> input.put("freq", seconds));
        if (job != null) {
            input.put("job", earlier.appliedTo(job));
        }
        return input;
    }
}
