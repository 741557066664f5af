package org.millrace.server;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Objects;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.millrace.ifl.ClusterHome;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Endpoint;
import org.millrace.model.access.Identity;
import org.millrace.model.config.Config;
import org.millrace.projections.EventLog;
import org.millrace.projections.Listener;
import org.millrace.projections.LiveFacts;
import org.millrace.projections.ReadModel;
import org.millrace.projections.accounting.AccountingLog;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.peer.Bulletin;
import org.millrace.schemas.registry.RegistryClient;
import org.millrace.schemas.registry.SchemaRegistry;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.agents.AgentHub;
import org.millrace.server.agents.AgentRoutes;
import org.millrace.server.agents.UsageSamples;
import org.millrace.server.console.ConsoleRoutes;
import org.millrace.server.dynamic.DynamicResources;
import org.millrace.server.events.EventFeed;
import org.millrace.server.events.Promises;
import org.millrace.server.events.StoredEvents;
import org.millrace.server.gateway.Commander;
import org.millrace.server.gateway.DiskReserve;
import org.millrace.server.gateway.Gateway;
import org.millrace.server.gateway.SubmissionDrain;
import org.millrace.server.hook.Hooks;
import org.millrace.server.http.Callers;
import org.millrace.server.http.ConnectionCap;
import org.millrace.server.http.HealthRoutes;
import org.millrace.server.http.HttpListener;
import org.millrace.server.http.IflRoutes;
import org.millrace.server.http.TokenRoutes;
import org.millrace.server.identity.LocalAccounts;
import org.millrace.server.instance.AbandonedTransactions;
import org.millrace.server.instance.Instance;
import org.millrace.server.instance.Peers;
import org.millrace.server.instance.Readiness;
import org.millrace.server.instance.ShardOwners;
import org.millrace.server.kafka.ClientSettingsCheck;
import org.millrace.server.kafka.GroupSettings;
import org.millrace.server.kafka.KafkaAccess;
import org.millrace.server.kafka.OwnerStreams;
import org.millrace.server.limit.PacedEndpoint;
import org.millrace.server.limit.RateLimits;
import org.millrace.server.log.Inspection;
import org.millrace.server.log.Sweeper;
import org.millrace.server.mail.Postman;
import org.millrace.server.metrics.MetricsRoute;
import org.millrace.server.metrics.ServerMetrics;
import org.millrace.server.partition.PartitionHost;
import org.millrace.server.past.PastFacts;
import org.millrace.server.past.TimeTravel;
import org.millrace.server.payload.Payloads;
import org.millrace.server.registry.HostedRegistry;
import org.millrace.server.registry.RegistryRoutes;
import org.millrace.server.rest.Backend;
import org.millrace.server.rest.RestApi;
import org.millrace.server.rest.stream.EventStreams;
import org.millrace.server.schedlog.SchedLogs;
import org.millrace.server.snapshot.KeptLog;
import org.millrace.server.snapshot.LocalCopies;
import org.millrace.server.snapshot.LogExtent;
import org.millrace.server.snapshot.LogKeeper;
import org.millrace.server.snapshot.Restoration;
import org.millrace.server.stream.JobStreams;
import org.millrace.server.stream.StreamRoutes;

/** One server instance: the owners' streams, the projections that follow their events, and the gateway in front. */
public final class Server implements AutoCloseable {
    private static final Duration TIME_TO_JOIN = Duration.ofMinutes(2);
    /** Long enough for the answer to {@code qterm} to reach its caller. */
    private static final Executor AFTER_THE_ANSWER = CompletableFuture.delayedExecutor(300, TimeUnit.MILLISECONDS);

    private final Parts parts;
    private final ServerSettings settings;
    private final Layout layout;
    private final LocalAccounts accounts = new LocalAccounts();
    private final CompletableFuture<Void> stopRequested = new CompletableFuture<>();
    private final EventFeed events;
    private final Gateway gateway;
    private final AgentHub agents;
    private final JobStreams jobStreams;
    private final Inspection inspection;
    private final ShardOwners shards;
    private final Peers peers;
    private final Readiness readiness;
    private final RateLimits limits;
    private final Commander commander;
    private final Promises promises = new Promises();

    /**
     * Returns once a job can be submitted.
     *
     * @throws StartFailure with the cause and the fix
     */
    public static Server start(ServerSettings settings, Consumer<String> progress) {
        Parts parts = new Parts();
        try {
            return new Server(settings, parts, progress);
        } catch (IOException | RuntimeException failure) {
            parts.close();
            throw failure instanceof StartFailure explained
                    ? explained
                    : new StartFailure(explain(failure, settings), failure);
        }
    }

    private static String explain(Exception failure, ServerSettings settings) {
        if (failure instanceof KafkaException) {
            return "cannot use Kafka at " + settings.kafka().get("bootstrap.servers") + ": " + failure.getMessage();
        }
        return Objects.toString(failure.getMessage(), failure.toString());
    }

    private Server(ServerSettings settings, Parts parts, Consumer<String> progress) throws IOException {
        this.settings = settings;
        this.parts = parts;
        layout = settings.layout();
        Instant started = Instant.now();
        ClusterHome home = settings.home();
        Instance instance = settings.instance();
        Storage.makeFolders(settings);

        progress.accept("Preparing topics and schemas");
        ClientSettingsCheck.require(settings.kafka());
        KafkaAccess kafka = parts.add(new KafkaAccess(settings.kafka()));
        Storage.prepare(settings, kafka, progress);
        SchemaRegistry registry = openRegistry(kafka);
        Wire wire = new Wire(registry);

        progress.accept("Starting the shards");
        OwnerStreams owners = startOwners(kafka, wire);
        shards = parts.add(new ShardOwners(instance, layout, owners));
        shards.onChange(parts.add(new AbandonedTransactions(kafka.admin()))::abortSoon);
        shards.start();
        peers = parts.add(new Peers(instance, kafka, wire, shards));
        readiness = new Readiness(kafka.admin());
        wire.registerAll(layout);
        inspection = parts.add(new Inspection(kafka, wire, layout, owners.liveStores()));

        Payloads payloads =
                parts.add(new Payloads(kafka, wire, instance.stores().resolve("payloads")));
        UsageSamples samples = new UsageSamples();
        KeptLog log = KeptLog.of(kafka, wire, layout);
        LiveFacts facts = new ServerFacts(shards, samples, payloads, log.extent());
        AccountingLog accounting = parts.add(new AccountingLog(home.accounting(), ZoneId.systemDefault()));
        events = parts.add(
                Restoration.forServer(log, facts, accounting, progress).feed(log, accounting));
        ReadModel model = events.latest();
        model.listen(payloads);
        model.listen(parts.add(new SchedLogs(model::config, shards, started, ZoneId.systemDefault())));
        TimeTravel past = new TimeTravel(log, events, moment -> new PastFacts(facts, payloads, moment));

        limits = new RateLimits(model::config);
        commander = new Commander(kafka, wire, layout, events.answers(), promises);
        events.onPromise(promises::heard);
        Hooks hooks = parts.add(newHooks(payloads));
        EventLog stored = new StoredEvents(kafka, wire, log.extent()::trimmedBefore);
        agents = parts.add(new AgentHub(events, commander, samples, accounts.self(), shards, peers));
        jobStreams = new JobStreams(events, commander::tell, agents.switchboards());
        gateway =
                new Gateway(events, stored, past, commander, payloads, new DiskReserve(home.root()), hooks, jobStreams);
        events.start();

        listen(kafka, wire, registry, log.extent());

        if (!events.catchUp(progress)) {
            throw new StartFailure("cannot read the event log; the server's log gives the cause", null);
        }
        parts.add(new PartitionHost(kafka, wire, events, owners, commander)).start();
        initialize();
        keepLog(log, accounting);
        beginDuties(hooks, payloads);
    }

    private SchemaRegistry openRegistry(KafkaAccess kafka) {
        URI outside = settings.schemaRegistry();
        return outside == null ? parts.add(new HostedRegistry(kafka)) : new RegistryClient(outside);
    }

    private OwnerStreams startOwners(KafkaAccess kafka, Wire wire) {
        Instance instance = settings.instance();
        Properties member = GroupSettings.forMember(instance.id(), settings.kafka());
        OwnerStreams owners = parts.add(
                new OwnerStreams(kafka, layout, wire, instance.memberName(), instance.stores(), member, this::giveUp));
        owners.start(promises::heard);
        return owners;
    }

    private void listen(KafkaAccess kafka, Wire wire, SchemaRegistry registry, LogExtent extent) throws IOException {
        Instance instance = settings.instance();
        Callers callers = new Callers(accounts, events);
        TokenRoutes tokenRoutes = new TokenRoutes(
                callers, events, limits, join -> commander.ask(accounts.self(), Address.ADMISSION, join));
        EventStreams streams = new EventStreams(
                kafka, wire, () -> layout.allShards(events.latest().config()), events, extent);
        RestApi rest =
                new RestApi(new Backend(callers, limits, gateway, events, streams, accounts, settings.scripts()));
        AgentRoutes agentRoutes = new AgentRoutes(agents, callers);
        Path home = settings.home().root();
        MetricsRoute metrics = new MetricsRoute(
                callers, events, () -> new ServerMetrics(events, readiness, shards, inspection, commander, home));
        parts.add(new HttpListener(
                settings.home().gatewaySocket(instance.port()),
                settings.port(),
                new ConnectionCap(events.latest()::config),
                routes -> {
                    agentRoutes.addTo(routes);
                    new HealthRoutes(readiness).addTo(routes);
                    metrics.addTo(routes);
                    new IflRoutes(gateway, callers, limits).addTo(routes);
                    new StreamRoutes(jobStreams, callers).addTo(routes);
                    rest.addTo(routes);
                    tokenRoutes.addTo(routes);
                    ConsoleRoutes.addTo(routes);
                    if (registry instanceof HostedRegistry hosted) {
                        new RegistryRoutes(hosted, callers::isManager).addTo(routes);
                    }
                }));
        parts.add(rest);
        parts.add(agentRoutes);
        parts.add(agents.switchboards());
    }

    private Hooks newHooks(Payloads payloads) throws IOException {
        return new Hooks(
                settings.home(),
                events,
                payloads,
                (to, command) -> commander.ask(accounts.self(), to, command),
                accounts.self(),
                settings.instance(),
                shards,
                this::hasHeard);
    }

    private boolean hasHeard(String host) {
        return agents.hasHeard(host);
    }

    private void keepLog(KeptLog log, AccountingLog accounting) {
        LogKeeper keeper = parts.add(new LogKeeper(
                log, events, accounting, new LocalCopies(settings.instance().stores())));
        keeper.start(shards);
        var unused = keeper.leftBehind().whenComplete((never, failure) -> stopRequested.completeExceptionally(failure));
    }

    private void beginDuties(Hooks hooks, Payloads payloads) {
        if (!shards.awaitJoined(TIME_TO_JOIN)) {
            throw new StartFailure("cannot join the other servers; the server's log gives the cause", null);
        }
        SubmissionDrain drain =
                parts.add(new SubmissionDrain(events.submissions(), commander, accounts.self(), layout));
        drain.start();
        agents.start();
        hooks.start();
        parts.add(new DynamicResources(
                        () -> events.latest().config(), commander::tell, () -> shards.holds(Address.ADMISSION)))
                .start();
        parts.add(new Sweeper(payloads, layout, events, drain, inspection, shards));
        parts.add(new Postman(
                        layout, events.latest(), shards, (to, command) -> commander.ask(accounts.self(), to, command)))
                .start();
        var unused = gateway.termination().thenAcceptAsync(this::stop, AFTER_THE_ANSWER);
        unused = peers.stopAnnounced().thenAccept(stopRequested::complete);
        unused = events.overtaken().whenComplete((never, failure) -> stopRequested.completeExceptionally(failure));
        parts.add(readiness).beginServing();
    }

    private void initialize() {
        String name;
        try {
            name = commander
                    .ask(
                            accounts.self(),
                            Address.ADMISSION,
                            new AdmissionCommand.Initialize(
                                    settings.name(), ZoneId.systemDefault().getId()))
                    .join()
                    .orThrow();
        } catch (CompletionException unanswered) {
            throw new StartFailure("the shards did not start; the server's log gives the cause", unanswered);
        }
        if (!name.equals(settings.name())) {
            throw new StartFailure("this Kafka holds the cluster " + name + "; start it with --name " + name, null);
        }
    }

    private void giveUp() {
        stopRequested.completeExceptionally(new IllegalStateException("a stream has stopped for good"));
    }

    private void stop(Call.Terminate manner) {
        try (Ifl pbs = new Ifl(endpointFor(accounts.self()), UUID.randomUUID().toString())) {
            if (manner.killJobs()) {
                agents.drain(() -> RunningJobs.end(pbs, manner.requeue()));
            }
        } finally {
            peers.announce(Bulletin.Mode.STOPPING);
            stopRequested.complete(null);
        }
    }

    public Endpoint endpointFor(Identity caller) {
        return new PacedEndpoint(gateway.endpointFor(caller), caller, limits);
    }

    /** A user of this machine. */
    public Identity identify(String userName) {
        return accounts.identify(userName);
    }

    public ShardOwners shards() {
        return shards;
    }

    /** Whether it is worth waiting for. This may take two seconds. */
    public boolean isReady() {
        return readiness.check().join();
    }

    public Inspection inspection() {
        return inspection;
    }

    /** The listener hears of the events that are read from now on. */
    public void listen(Listener listener) {
        events.latest().listen(listener);
    }

    public AgentHub agents() {
        return agents;
    }

    /** As of the last answer that any server gave. */
    public Config config() {
        return events.committed().config();
    }

    public URI url() {
        return settings.port().url(settings.instance().host());
    }

    public URI registryUrl() {
        return Objects.requireNonNullElse(settings.schemaRegistry(), url().resolve(RegistryRoutes.PATH));
    }

    /** Completes when a manager has asked the cluster to stop, and fails if the server cannot go on. */
    public CompletableFuture<Void> stopRequested() {
        return stopRequested;
    }

    @Override
    public void close() {
        parts.close();
    }
}
