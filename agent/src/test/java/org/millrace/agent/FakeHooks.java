package org.millrace.agent;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.HookEvent;
import org.millrace.model.config.ObjectKind;
import org.millrace.schemas.run.HookRunner;
import org.millrace.schemas.run.Lookup;
import org.millrace.schemas.run.NodeHooks;

/** Notes each call of a hook, and answers as the test has said. */
final class FakeHooks implements HookRunner {
    static final HookRunner.Result ACCEPTED =
            new HookRunner.Result(HookRunner.Verdict.ACCEPTED, "", new TreeMap<>(), new TreeMap<>(), null, null);

    final List<HookEvent> calls = new CopyOnWriteArrayList<>();
    final Map<HookEvent, Map<String, Object>> lastDetails = new ConcurrentHashMap<>();
    final Map<HookEvent, HookRunner.Result> results = new ConcurrentHashMap<>();

    static ConfigObject hook(String events, String failAction) {
        return new ConfigObject(
                ObjectKind.HOOK,
                "check",
                1,
                new TreeMap<>(Map.of("event", events, "script", "", "fail_action", failAction, "freq", "1")));
    }

    @Override
    public HookRunner.Result run(
            ConfigObject hook,
            HookEvent event,
            Map<String, Object> details,
            NodeHooks all,
            Function<Lookup, Object> lookUp) {
        lastDetails.put(event, details);
        calls.add(event);
        return results.getOrDefault(event, ACCEPTED);
    }

    @Override
    public void close() {}
}
