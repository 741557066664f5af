package org.millrace.server.agents;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.eclipse.jetty.io.Connection;
import org.millrace.model.access.Identity;
import org.millrace.model.error.Outage;
import org.millrace.model.error.PbsError;
import org.millrace.projections.Listener;
import org.millrace.projections.ReadModel;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.node.NodeCommand;
import org.millrace.schemas.peer.Bulletin;
import org.millrace.schemas.run.AgentGateway;
import org.millrace.schemas.run.HostReport;
import org.millrace.schemas.run.ListedRun;
import org.millrace.schemas.run.RunId;
import org.millrace.server.events.EventFeed;
import org.millrace.server.gateway.Commander;
import org.millrace.server.hook.NodeHookDesks;
import org.millrace.server.instance.Holdings;
import org.millrace.server.instance.Peers;
import org.millrace.server.stream.Switchboards;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Connects agents, and keeps each node's up or down state in line with whether its agent is calling. An agent may call
 * any server, and the one that holds the node's shard judges its silence.
 */
public final class AgentHub implements AgentGateway, Listener, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(AgentHub.class);
    private static final Duration REVIEW_EVERY = Duration.ofSeconds(1);

    private static final Duration TIME_TO_DRAIN = Duration.ofMinutes(1);
    /** An agent removes a run's files once it hears that the run has left its list. */
    private static final Duration TIME_TO_TELL_AGENTS = Duration.ofSeconds(1);

    private final EventFeed events;
    private final Commander commander;
    private final UsageSamples samples;
    private final Identity account;
    private final Holdings holdings;
    private final Peers peers;
    private final NodeHookDesks hookDesks;
    private final Switchboards switchboards;
    private final Map<String, AgentConnection> connections = new ConcurrentHashMap<>();
    private final ScheduledExecutorService reviewer =
            Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "node-review"));
    private final Silences silences = new Silences();

    public AgentHub(
            EventFeed events,
            Commander commander,
            UsageSamples samples,
            Identity account,
            Holdings holdings,
            Peers peers) {
        this.holdings = holdings;
        this.peers = peers;
        this.events = events;
        this.commander = commander;
        this.samples = samples;
        this.account = account;
        hookDesks = new NodeHookDesks(events, (to, command) -> commander.ask(account, to, command), account);
        switchboards = new Switchboards(
                host -> {
                    page(host);
                    peers.page(host);
                },
                () -> events.latest().config().serverName());
        events.latest().listen(this);
        // A server that has left may have been the one that an agent called.
        holdings.onChange(() -> silences.restart(Instant.now()));
        peers.listen(bulletin -> {
            bulletin.heard().forEach(host -> silences.heardElsewhere(host, Instant.now()));
            bulletin.usage().forEach(samples::heardElsewhere);
            bulletin.paged().forEach(this::page);
        });
    }

    public void start() {
        var unused = reviewer.scheduleWithFixedDelay(this::review, 0, REVIEW_EVERY.toMillis(), TimeUnit.MILLISECONDS);
        unused = reviewer.scheduleWithFixedDelay(() -> samples.keepOnly(this::listedRuns), 1, 1, TimeUnit.MINUTES);
    }

    @Override
    public Connection connect(HostReport host) {
        silences.joinBegun(host.host());
        try {
            return join(host);
        } finally {
            silences.joinOver(host.host(), Instant.now());
        }
    }

    /**
     * The connection that this start of the host's agent has made. It fails as in an outage if there is none, or if
     * this server is cut off from the others, so that the agent connects anew.
     */
    AgentConnection connectionOf(String host, String incarnation) {
        AgentConnection connection = connections.get(host);
        if (connection == null || !connection.report().incarnation().equals(incarnation) || !peers.isInTouch()) {
            throw Outage.of(PbsError.UNAVAILABLE, events.latest().config().serverName());
        }
        return connection;
    }

    /** Until then, what is on record of the host's agent may date from before an outage. */
    public boolean hasHeard(String host) {
        return silences.hasBeenHeard(host);
    }

    /** For hosts that are known to have no agent, whose nodes would otherwise get jobs until the silence was judged. */
    public void markDown(Predicate<String> hasNoAgent) {
        events.committed().nodes().stream()
                .filter(node -> node.up() && hasNoAgent.test(node.host()) && !hasHeard(node.host()))
                .map(node ->
                        commander.ask(account, Address.node(node.name()), new NodeCommand.AgentSilent(node.name())))
                .toList()
                .forEach(answer -> answer.join().orThrow());
    }

    private Connection join(HostReport host) {
        ReadModel model = events.committed();
        AgentConnection connection = new AgentConnection(
                host, model, commander, samples, silences, peers::isDraining, hookDesks, switchboards.of(host.host()));
        connections.put(host.host(), connection);
        List<String> vnodes =
                model.nodesOf(host.host()).stream().map(Node::name).toList();
        List<CompletableFuture<Answer>> heard = (vnodes.isEmpty() ? List.of(host.host()) : vnodes)
                .stream()
                        .map(name -> commander.ask(
                                account, Address.node(name), new NodeCommand.AgentHeard(name, host, vnodes.isEmpty())))
                        .toList();
        try {
            heard.forEach(answer -> answer.join().orThrow());
        } catch (CompletionException unanswered) {
            throw Outage.of(PbsError.UNAVAILABLE, model.config().serverName());
        }
        return connection;
    }

    /**
     * Before a stop: ends the runs and waits for them to go. Runs that take their place are launched only after the next
     * start.
     */
    public void drain(Runnable endRuns) {
        peers.announce(Bulletin.Mode.DRAINING);
        endRuns.run();
        Instant deadline = Instant.now().plus(TIME_TO_DRAIN);
        while (isAnyRunEnding() && Instant.now().isBefore(deadline)) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
        }
        Instant soon = Instant.now().plus(TIME_TO_TELL_AGENTS);
        connections.values().forEach(connection -> connection.awaitNoRuns(soon));
    }

    /** On any host that can still report, whichever server it calls. */
    private boolean isAnyRunEnding() {
        ReadModel model = events.committed();
        return model.nodes().stream()
                .filter(Node::up)
                .flatMap(node -> model.runsOf(node.host()).runs().stream())
                .anyMatch(run -> run.goal() == ListedRun.Goal.ENDING || run.goal() == ListedRun.Goal.REQUEUING);
    }

    private Set<RunId> listedRuns() {
        ReadModel model = events.latest();
        return model.nodes().stream()
                .map(Node::host)
                .distinct()
                .flatMap(host -> model.runsOf(host).runs().stream())
                .map(ListedRun::id)
                .collect(Collectors.toSet());
    }

    @Override
    public void runsChanged(String host) {
        AgentConnection connection = connections.get(host);
        if (connection != null) {
            connection.runsChanged();
        }
    }

    public Switchboards switchboards() {
        return switchboards;
    }

    private void page(String host) {
        AgentConnection connection = connections.get(host);
        if (connection != null) {
            connection.page();
        }
    }

    private void review() {
        try {
            peers.publish(silences::takeHeard, samples::takeUnpublished);
            silences.reviewBegun(Instant.now());
            if (peers.isInTouch()) {
                events.latest().nodes().forEach(this::review);
            } else {
                silences.restart(Instant.now());
            }
        } catch (RuntimeException failure) {
            LOG.error("Cannot review the nodes", failure);
        }
    }

    private void review(Node node) {
        AgentConnection agent = connections.get(node.host());
        if (agent != null && silences.isCalling(node.host())) {
            if (!node.up()) {
                commander.tell(
                        Address.node(node.name()), new NodeCommand.AgentHeard(node.name(), agent.report(), false));
            }
        } else if (node.up() && silences.isSilent(node.host()) && holdings.holds(Address.node(node.name()))) {
            commander.tell(Address.node(node.name()), new NodeCommand.AgentSilent(node.name()));
        }
    }

    @Override
    public void close() {
        reviewer.shutdownNow();
    }
}
