package org.millrace.server.hook;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.millrace.model.access.Identity;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.HookEvent;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Verb;
import org.millrace.model.error.Outage;
import org.millrace.model.error.PbsError;
import org.millrace.model.status.Query;
import org.millrace.projections.ReadModel;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.node.NodeCommand;
import org.millrace.schemas.run.HookDesk;
import org.millrace.schemas.run.Lookup;
import org.millrace.schemas.run.NodeHooks;
import org.millrace.server.events.EventFeed;

/** Serves the hooks that run on nodes: their code, their view of the cluster, and their changes to vnodes. */
public final class NodeHookDesks {
    /** As whom such a hook sees what is not its host's own. PBS gives its node daemon this name. */
    static final String AGENT_USER = "pbs_mom";

    private final EventFeed events;
    private final OwnCommands commands;
    private final Identity account;
    private volatile Derived derived = new Derived(Config.EMPTY, NodeHooks.NONE);

    private record Derived(Config from, NodeHooks hooks) {}

    public NodeHookDesks(EventFeed events, OwnCommands commands, Identity account) {
        this.events = events;
        this.commands = commands;
        this.account = account;
    }

    /** Every heartbeat asks, so this is worked out once for each configuration. */
    @SuppressWarnings("ReferenceEquality")
    public NodeHooks hooks() {
        Config config = events.latest().config();
        Derived known = derived;
        if (known.from() != config) {
            known = new Derived(config, hooksIn(config));
            derived = known;
        }
        return known.hooks();
    }

    static NodeHooks hooksIn(Config config) {
        List<ConfigObject> hooks = Stream.of(HookEvent.values())
                .filter(HookEvent::isOnNodes)
                .flatMap(event -> event.hooksIn(config).stream())
                .distinct()
                .sorted(Comparator.comparingLong(ConfigObject::serial))
                .toList();
        if (hooks.isEmpty()) {
            return NodeHooks.NONE;
        }
        SortedMap<String, SortedMap<String, String>> types = new TreeMap<>();
        ClusterView.typesIn(config).forEach((kind, byName) -> types.put(kind, new TreeMap<>(byName)));
        String digest = UUID.nameUUIDFromBytes((hooks.toString() + types).getBytes(UTF_8))
                .toString();
        return new NodeHooks(digest, config.serverName(), hooks, types);
    }

    /** Only for the host's own agent. */
    public HookDesk of(String host) {
        return new Desk(host);
    }

    private final class Desk implements HookDesk {
        private final String host;

        Desk(String host) {
            this.host = host;
        }

        @Override
        public NodeHooks hooks() {
            return NodeHookDesks.this.hooks();
        }

        @Override
        public SortedMap<String, SortedMap<String, String>> lookUp(Lookup lookup) {
            ReadModel model = events.committed();
            if (!lookup.own()) {
                return new TreeMap<>(ClusterView.of(model, new Identity(AGENT_USER, host, List.of()))
                        .answer(lookup));
            }
            return lookup.kind().equals("job") ? jobs(model, lookup.name()) : vnodes(model);
        }

        private SortedMap<String, SortedMap<String, String>> jobs(ReadModel model, String wanted) {
            return find(
                    model,
                    ObjectKind.JOB,
                    model.runsOf(host).runs().stream()
                            .map(run -> run.id().job().at(model.config().serverName()))
                            .filter(id -> wanted.isEmpty() || id.equals(wanted)));
        }

        private SortedMap<String, SortedMap<String, String>> vnodes(ReadModel model) {
            return find(model, ObjectKind.NODE, model.nodesOf(host).stream().map(Node::name));
        }

        private SortedMap<String, SortedMap<String, String>> find(
                ReadModel model, ObjectKind kind, Stream<String> which) {
            List<String> names = which.toList();
            SortedMap<String, SortedMap<String, String>> found = new TreeMap<>();
            if (!names.isEmpty()) {
                model.query(Query.all(kind).named(names), account)
                        .found()
                        .forEach(status -> found.put(status.name(), ClusterView.attributesOf(status)));
            }
            return found;
        }

        /** A health check says the same thing at every run, so only what differs is written. */
        @Override
        public void changeVnodes(String hook, SortedMap<String, SortedMap<String, String>> changes) {
            List<CompletableFuture<Void>> sent = new ArrayList<>();
            for (Node vnode : events.committed().nodesOf(host)) {
                List<Setting> settings = changes.getOrDefault(vnode.name(), new TreeMap<>()).entrySet().stream()
                        .filter(change -> SETTABLE.contains(AttributeTable.baseOf(change.getKey())))
                        .filter(change -> !change.getValue().equals(valueOf(vnode, change.getKey())))
                        .map(change -> change.getValue().isEmpty()
                                ? Setting.unset(change.getKey())
                                : Setting.set(change.getKey(), change.getValue()))
                        .toList();
                if (!settings.isEmpty()) {
                    sent.add(commands.change(
                            new NodeCommand.ManageNode(Verb.SET, vnode.name(), settings), "hook " + hook));
                }
            }
            try {
                sent.forEach(CompletableFuture::join);
            } catch (CompletionException unanswered) {
                throw Outage.of(PbsError.UNAVAILABLE, events.latest().config().serverName());
            }
        }

        private static String valueOf(Node vnode, String attribute) {
            if (attribute.equals("state")) {
                return vnode.offline() ? "offline" : "free";
            }
            return vnode.attributes().getOrDefault(attribute, "");
        }
    }
}
