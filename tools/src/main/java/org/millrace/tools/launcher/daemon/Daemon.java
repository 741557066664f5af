package org.millrace.tools.launcher.daemon;

import java.io.IOException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Deque;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;
import org.millrace.server.Server;
import org.millrace.server.ServerSettings;
import org.millrace.server.broker.EmbeddedBroker;
import org.millrace.server.identity.LocalAccounts;
import org.millrace.server.instance.Instance;
import org.millrace.tools.host.CommandHost;
import org.millrace.tools.pbs.submit.ScriptDirectives;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A whole cluster in this process: the broker, the server, the local nodes' agents and the command host. */
public final class Daemon {
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(25);

    /** Told how a start is going. */
    public interface Watcher {
        void progress(String step);

        void ready(String summary);
    }

    private final HomeFolder home;
    private final Watcher watcher;
    private final Logger log;
    private final Deque<AutoCloseable> newestPartFirst = new ConcurrentLinkedDeque<>();
    private final CompletableFuture<Void> stopWanted = new CompletableFuture<>();

    /** Whether commands should wait for a restart after this process has gone. */
    private volatile boolean restartExpected;

    private Daemon(HomeFolder home, Watcher watcher) {
        this.home = home;
        this.watcher = watcher;
        System.setProperty("millrace.log", home.log().toString());
        System.setProperty("logback.configurationFile", "logback-daemon.xml");
        this.log = LoggerFactory.getLogger(Daemon.class);
    }

    /** Returns when the cluster has been asked to stop. The process must then exit, which stops the parts in order. */
    public static void run(HomeFolder home, ClusterSettings settings, Watcher watcher) {
        Daemon daemon = new Daemon(home, watcher);
        try {
            daemon.start(settings);
        } catch (LaunchException refusal) {
            throw refusal;
        } catch (IOException | InterruptedException | RuntimeException | LinkageError failure) {
            daemon.log.error("Cannot start", failure);
            throw new LaunchException(
                    "cannot start: " + LaunchException.describe(failure) + ". The log is " + home.log() + ".");
        }
        daemon.awaitStop();
    }

    private void start(ClusterSettings settings) throws IOException, InterruptedException {
        keep(HomeLock.acquire(home));
        restartExpected = home.isExpectedUp();
        Runtime.getRuntime().addShutdownHook(new Thread(this::stop, "stop"));
        int port = Preflight.port(settings);
        settings.schemaRegistry().ifPresent(Preflight::registry);
        Optional<String> bootstrap = settings.bootstrap();
        Properties outsideKafka = bootstrap.isPresent() ? Preflight.kafka(bootstrap.get()) : null;
        // An outside Kafka may turn out to hold another cluster, whose name must then still be free to take.
        if (outsideKafka == null) {
            home.remember(settings);
        }
        home.expectUp();

        Properties kafka = outsideKafka != null ? outsideKafka : startBroker();
        progress("Starting server " + settings.name());
        Server server = keep(Server.start(
                new ServerSettings(
                        home.shared(),
                        settings.name(),
                        kafka,
                        settings.schemaRegistry().orElse(null),
                        new Instance(
                                new LocalAccounts().host().replaceAll("[^\\w.-]", "-"),
                                port,
                                home.shared().stores()),
                        (job, defaults, now) -> ScriptDirectives.addTo(job, defaults, now, ZoneId.systemDefault())),
                this::progress));
        home.remember(settings.listeningOn(server.url().getPort()));
        progress("Starting the local nodes");
        LocalNodes nodes = keep(new LocalNodes(home, settings, server.agents()));
        nodes.startAll();
        keep(CommandHost.start(home.shared(), "server", user -> server.endpointFor(server.identify(user))));
        ControlSocket.serve(
                home, keep(new ControlRequests(server, nodes, settings, kafka, () -> stopWanted.complete(null))));

        restartExpected = false;
        CompletableFuture<?> unused = server.stopRequested().whenComplete((none, fault) -> {
            if (fault == null) {
                stopWanted.complete(null);
            } else {
                stopWanted.completeExceptionally(fault);
            }
        });
        String summary = "Cluster %s is up in %s, with %s."
                .formatted(
                        settings.name(), home.root(), Counts.of(settings.nodes().size(), "local node"));
        log.info("{}", summary);
        watcher.ready(summary);
    }

    private Properties startBroker() {
        progress("Starting the broker");
        return keep(EmbeddedBroker.start(home.broker())).clientSettings();
    }

    private void awaitStop() {
        try {
            stopWanted.join();
        } catch (CompletionException fault) {
            restartExpected = true;
            log.error("Stopping after a fault", fault.getCause());
            throw new LaunchException("the server has failed", fault);
        }
    }

    private <T extends AutoCloseable> T keep(T part) {
        newestPartFirst.addFirst(part);
        return part;
    }

    private void progress(String step) {
        log.info("{}", step);
        watcher.progress(step);
    }

    private void stop() {
        log.info("Stopping");
        // All that was answered is on disk, so a part that hangs may be cut short.
        CompletableFuture.delayedExecutor(TIME_TO_STOP.toSeconds(), TimeUnit.SECONDS)
                .execute(() -> Runtime.getRuntime().halt(1));
        if (!restartExpected) {
            newestPartFirst.addFirst(home::expectDown);
        }
        for (AutoCloseable part : newestPartFirst) {
            try {
                part.close();
            } catch (Exception failure) {
                log.warn("A part did not stop cleanly", failure);
            }
        }
        log.info("Stopped");
    }
}
