package org.millrace.tools.launcher.local;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.millrace.server.port.PortClaims;
import org.millrace.tools.LaunchException;
import org.millrace.tools.launcher.daemon.Counts;
import org.millrace.tools.launcher.daemon.Daemon;
import org.millrace.tools.launcher.daemon.Preflight;
import org.millrace.tools.launcher.home.ClusterSettings;
import org.millrace.tools.launcher.home.HomeFolder;
import org.millrace.tools.launcher.home.HomeLock;
import org.millrace.tools.launcher.home.Member;
import org.millrace.tools.launcher.home.Polling;
import org.millrace.tools.launcher.home.StopSignals;

/** A cluster on this machine whose broker, servers and agents each have a process. Nothing watches over them. */
record SplitCluster(HomeFolder home, ClusterSettings settings) {
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(30);

    /** Starts the processes that are not running, and returns once a job can be submitted. */
    void start(Daemon.Watcher watcher) throws IOException, InterruptedException {
        try (FileChannel turn =
                        FileChannel.open(home.startLock(), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                PortClaims claims = new PortClaims()) {
            // Two starts at once would choose different ports for the same server.
            var unused = turn.lock();
            startMissing(claims, watcher);
        }
    }

    private void startMissing(PortClaims claims, Daemon.Watcher watcher) throws IOException, InterruptedException {
        if (!home.isExpectedUp()) {
            // After qterm, the last processes may still be on their way out.
            HomeLock.awaitFree(home, TIME_TO_STOP);
        }
        List<Member> missing = missingMembers();
        boolean isCold = HomeLock.holders(home).isEmpty();
        if (missing.isEmpty() || !(isCold || isSameAsRunning())) {
            throw HomeLock.inUse(home);
        }
        ClusterSettings placed = settings.listeningOn(
                Preflight.ports(settings, number -> !missing.contains(Member.server(number)), claims));
        Preflight.outsideServices(placed);
        home.remember(placed);
        boolean wasExpectedUp = home.isExpectedUp();
        home.expectUp();
        try {
            new SplitCluster(home, placed).start(missing, watcher);
        } catch (LaunchException failure) {
            if (isCold && !wasExpectedUp) {
                StopSignals.stopAll(home);
            }
            throw failure;
        }
        watcher.ready("Cluster %s is up in %s, with %s and %s."
                .formatted(
                        placed.name(),
                        home.root(),
                        Counts.of(placed.servers(), "server"),
                        Counts.of(placed.nodes().size(), "local node")));
    }

    private List<Member> missingMembers() throws IOException {
        // A process that was just killed takes a moment to let go of its lock.
        Polling.until(HomeLock.HANDOVER, () -> HomeLock.holders(home).isEmpty());
        List<Member> missing = new ArrayList<>();
        for (Member member : settings.members()) {
            if (HomeLock.holder(home, member).isEmpty()) {
                missing.add(member);
            }
        }
        return missing;
    }

    /** Servers may be added to a cluster that runs. Any other change would reach only some of its processes. */
    private boolean isSameAsRunning() throws IOException {
        ClusterSettings running = new ClusterSettings(home.rememberedSettings());
        return HomeLock.holder(home, Member.WHOLE).isEmpty()
                && running.servers() <= settings.servers()
                && running.differsOnlyInServersFrom(settings);
    }

    /** Agents go one after another, since nodes are listed and filled in the order in which they first joined. */
    private void start(List<Member> members, Daemon.Watcher watcher) throws IOException, InterruptedException {
        if (members.contains(Member.BROKER)) {
            BackgroundDaemon.launch(home, Member.BROKER, settings).awaitReady(watcher::progress);
        }
        List<BackgroundDaemon> servers = new ArrayList<>();
        for (Member member : members) {
            if (member.part() == Member.Part.SERVER) {
                watcher.progress("Starting server " + settings.instanceId(member.serverNumber()));
                servers.add(BackgroundDaemon.launch(home, member, settings));
            }
        }
        for (BackgroundDaemon server : servers) {
            server.awaitReady(step -> {});
        }
        for (Member member : members) {
            if (member.part() == Member.Part.AGENT) {
                watcher.progress("Starting the agent of " + member.name());
                BackgroundDaemon.launch(home, member, settings).awaitReady(step -> {});
            }
        }
    }

    void restartAgent(String node) throws IOException, InterruptedException {
        settings.requireLocalNode(node);
        StopSignals.stop(home, Member.agent(node));
        BackgroundDaemon.launch(home, Member.agent(node), settings).awaitReady(step -> {});
    }
}
