package org.millrace.model.provision;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.HookEvent;

/** Which {@code provision} hook changes which resource. */
public final class Provisioners {
    public static final String RESOURCES = "provision_resources";
    public static final String EVERY_RESOURCE = "*";

    private final List<ConfigObject> ranked;

    /** One call of a hook, with the values that it is to bring about. */
    public record Share(ConfigObject hook, SortedMap<String, String> values) {}

    public Provisioners(Config config) {
        ranked = HookEvent.PROVISION.hooksIn(config).stream()
                .sorted(Comparator.<ConfigObject>comparingLong(
                                hook -> hook.number("order").orElseThrow())
                        .thenComparing(ConfigObject::name))
                .toList();
    }

    public boolean covers(String resource) {
        return ranked.stream().anyMatch(hook -> covers(hook, resource));
    }

    /** The first call towards these values. There is none unless every one of them has a hook. */
    public Optional<Share> firstCall(SortedMap<String, String> values) {
        if (!values.keySet().stream().allMatch(this::covers)) {
            return Optional.empty();
        }
        return ranked.stream()
                .map(hook -> {
                    SortedMap<String, String> own = new TreeMap<>(values);
                    own.keySet().removeIf(resource -> !covers(hook, resource));
                    return new Share(hook, own);
                })
                .filter(share -> !share.values().isEmpty())
                .findFirst();
    }

    private static boolean covers(ConfigObject hook, String resource) {
        List<String> listed = hook.list(RESOURCES);
        return listed.contains(EVERY_RESOURCE) || listed.contains(resource);
    }
}
