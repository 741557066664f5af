package org.millrace.model.config;

import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.millrace.model.access.Identity;
import org.millrace.model.access.Role;
import org.millrace.model.attribute.Allowed;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.Spelling;
import org.millrace.model.resource.ProvisionOptions;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;
import org.millrace.model.resource.ValueType;

/** A cluster's whole configuration at one moment. Nodes are not part of it: each belongs to a node shard. */
public final class Config {
    private static final Pattern PORT = Pattern.compile(":\\d+$");
    private static final ConfigObject NO_SERVER = new ConfigObject(ObjectKind.SERVER, "", 0, new TreeMap<>());

    public static final Config EMPTY = new Config(List.of());

    private final Map<ObjectKind, Map<String, ConfigObject>> objects = new EnumMap<>(ObjectKind.class);
    private final ResourceCatalog resources;
    private final ConfigObject server;
    private final boolean hasQueuedLimits;

    public Config(Collection<ConfigObject> all) {
        all.stream()
                .sorted(Comparator.comparingLong(ConfigObject::serial))
                .forEach(object -> objects.computeIfAbsent(object.kind(), kind -> new LinkedHashMap<>())
                        .put(object.name(), object));
        resources = new ResourceCatalog(
                all(ObjectKind.RESOURCE).stream().map(Config::resourceDef).toList());
        server = all(ObjectKind.SERVER).stream().findFirst().orElse(NO_SERVER);
        hasQueuedLimits =
                QueuedLimits.isSetOn(server) || all(ObjectKind.QUEUE).stream().anyMatch(QueuedLimits::isSetOn);
    }

    /** What the attributes of a site's resource define. */
    public static ResourceDef resourceDef(ConfigObject resource) {
        ValueType type =
                ValueType.valueOf(resource.text("type").orElse("string").toUpperCase(Locale.ROOT));
        ProvisionOptions predefined = ResourceCatalog.BUILT_IN.provisioned().get(resource.name());
        ProvisionOptions provision = resource.flag(ProvisionOptions.SWITCH)
                ? Objects.requireNonNullElse(predefined, ProvisionOptions.DEFAULT)
                        .overriddenBy(resource.attributes())
                : null;
        return new ResourceDef(resource.name(), type, resource.text("flag").orElse(""), predefined != null, provision);
    }

    /** In order of creation. */
    public Collection<ConfigObject> all(ObjectKind kind) {
        return Collections.unmodifiableCollection(
                objects.getOrDefault(kind, Map.of()).values());
    }

    /** Of every kind. */
    public Stream<ConfigObject> objects() {
        return Arrays.stream(ObjectKind.values()).flatMap(kind -> all(kind).stream());
    }

    public Optional<ConfigObject> find(ObjectKind kind, String name) {
        return Optional.ofNullable(objects.getOrDefault(kind, Map.of()).get(name));
    }

    public boolean isInitialized() {
        return objects.containsKey(ObjectKind.SERVER);
    }

    public ConfigObject server() {
        return server;
    }

    /** Whether the server or any queue has one, so that admission needs its counts at once. */
    public boolean hasQueuedLimits() {
        return hasQueuedLimits;
    }

    public String serverName() {
        return server().name();
    }

    /** Whether a name in a job id or destination means this cluster: its own name, or its host's. */
    public boolean isThisServer(String name) {
        String host = PORT.matcher(name).replaceFirst("");
        return Stream.concat(Stream.of(serverName()), server().text("server_host").stream())
                .anyMatch(own -> own.equalsIgnoreCase(host) || own.split("\\.")[0].equalsIgnoreCase(host));
    }

    public Optional<ConfigObject> queue(String name) {
        return find(ObjectKind.QUEUE, name);
    }

    /** Refuses a queue that does not exist, and suggests the nearest that does. */
    public ConfigObject requireQueue(String name) {
        return queue(name).orElseThrow(() -> {
            String nearest = nearest(ObjectKind.QUEUE, name);
            return PbsError.UNKNOWN_QUEUE
                    .exception()
                    .advising("there is no queue " + Allowed.quoted(name) + (nearest.isEmpty() ? "" : "; " + nearest));
        });
    }

    /** "did you mean workq?", or nothing if no object of this kind has a name that is close. */
    public String nearest(ObjectKind kind, String typed) {
        return Spelling.suggestion(typed, objects.getOrDefault(kind, Map.of()).keySet());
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

    public boolean isServerAccount(Identity caller) {
        return lists("server_accounts", caller);
    }

    /** With {@code flatuid} a name is one person on every host. Root is not: each host has its own. */
    public boolean isSameUser(Identity one, Identity other) {
        return one.user().equals(other.user())
                && (one.host().equals(other.host())
                        || (server().flag("flatuid") && !one.user().equals("root")));
    }

    /** Whether this is a root whose jobs may run, as root, on every node. */
    public boolean isTrustedRoot(Identity caller) {
        return caller.user().equals("root") && (isServerAccount(caller) || lists("acl_roots", caller));
    }

    /** The user who first started the cluster. Unless that is root, it runs only this user's jobs. */
    public String account() {
        String first = server().list("server_accounts").stream().findFirst().orElse("");
        return first.contains("@") ? first.substring(0, first.lastIndexOf('@')) : first;
    }

    /** Refuses a caller whom the server's access lists leave out. They never lock out its own accounts or host. */
    public void requireAccess(Identity caller) {
        if (lists("server_accounts", caller)) {
            return;
        }
        ConfigObject server = server();
        if (server.flag("acl_host_enable")
                && !isServerHost(caller.host())
                && !server.accessList("acl_hosts").admitsHost(caller.host())) {
            throw PbsError.BAD_HOST.exception().advising("the server's acl_hosts leaves out " + caller.host());
        }
        if (server.flag("acl_user_enable") && !lists("acl_users", caller)) {
            throw PbsError.UNAUTHORIZED.exception().advising("the server's acl_users leaves out " + caller);
        }
    }

    /** Hooks run as the server's account, so only that account and root may see or change them, not any manager. */
    public void requireHookAccess(Identity caller) {
        if (!lists("server_accounts", caller)) {
            throw PbsError.HOOK_ERROR.saying(
                    caller + " is unauthorized to access hooks data from server " + serverName());
        }
    }

    private boolean isServerHost(String host) {
        return server().list("server_accounts").contains("root@" + host);
    }

    private boolean lists(String attribute, Identity caller) {
        return server().accessList(attribute).admitsUser(caller);
    }
}
