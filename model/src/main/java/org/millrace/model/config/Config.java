package org.millrace.model.config;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.millrace.model.access.Identity;
import org.millrace.model.access.Role;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;
import org.millrace.model.resource.ValueType;

/** A cluster's whole configuration at one moment. Nodes are not part of it: each belongs to a node shard. */
public final class Config {
    public static final Config EMPTY = new Config(List.of());

    private static final ConfigObject NO_SERVER = new ConfigObject(ObjectKind.SERVER, "", 0, new TreeMap<>());

    private final Map<ObjectKind, Map<String, ConfigObject>> objects = new EnumMap<>(ObjectKind.class);
    private final ResourceCatalog resources;

    public Config(Collection<ConfigObject> all) {
        all.stream()
                .sorted(Comparator.comparingLong(ConfigObject::serial))
                .forEach(object -> objects.computeIfAbsent(object.kind(), kind -> new LinkedHashMap<>())
                        .put(object.name(), object));
        resources = new ResourceCatalog(
                all(ObjectKind.RESOURCE).stream().map(Config::resourceDef).toList());
    }

    private static ResourceDef resourceDef(ConfigObject resource) {
        ValueType type =
                ValueType.valueOf(resource.text("type").orElse("string").toUpperCase(Locale.ROOT));
        return new ResourceDef(resource.name(), type, resource.text("flag").orElse(""), false);
    }

    /** In order of creation. */
    public Collection<ConfigObject> all(ObjectKind kind) {
        return Collections.unmodifiableCollection(
                objects.getOrDefault(kind, Map.of()).values());
    }

    public Optional<ConfigObject> find(ObjectKind kind, String name) {
        return Optional.ofNullable(objects.getOrDefault(kind, Map.of()).get(name));
    }

    public boolean isInitialized() {
        return objects.containsKey(ObjectKind.SERVER);
    }

    public ConfigObject server() {
        return isInitialized() ? all(ObjectKind.SERVER).iterator().next() : NO_SERVER;
    }

    public String serverName() {
        return server().name();
    }

    /** Whether a name in a job id or destination means this cluster: its own name, or its host's. */
    public boolean isThisServer(String name) {
        String host = name.replaceFirst(":\\d+$", "");
        return Stream.concat(Stream.of(serverName()), server().text("server_host").stream())
                .anyMatch(own -> own.equalsIgnoreCase(host) || own.split("\\.")[0].equalsIgnoreCase(host));
    }

    public Optional<ConfigObject> queue(String name) {
        return find(ObjectKind.QUEUE, name);
    }

    public ResourceCatalog resources() {
        return resources;
    }

    public Role roleOf(Identity caller) {
        if (lists("server_accounts", caller) || lists("managers", caller)) {
            return Role.MANAGER;
        }
        return lists("operators", caller) ? Role.OPERATOR : Role.USER;
    }

    private boolean lists(String attribute, Identity caller) {
        return server().accessList(attribute).admitsUser(caller);
    }
}
