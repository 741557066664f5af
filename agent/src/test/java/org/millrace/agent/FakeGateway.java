package org.millrace.agent;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.millrace.model.error.PbsError;
import org.millrace.schemas.run.AgentGateway;
import org.millrace.schemas.run.HostReport;
import org.millrace.schemas.run.Launch;
import org.millrace.schemas.run.ListedRun;
import org.millrace.schemas.run.RunEnd;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.RunList;
import org.millrace.schemas.run.Usage;

/** A server for one host, whose list the test edits. A run stays listed until the test removes it. */
final class FakeGateway implements AgentGateway, AgentGateway.Connection {
    /** By run and the number of the suspension. */
    final Map<List<Object>, Usage> stops = new ConcurrentHashMap<>();

    final Map<RunId, RunEnd> ends = new ConcurrentHashMap<>();
    final Map<RunId, Usage> samples = new ConcurrentHashMap<>();
    final Map<RunId, Integer> noticesDone = new ConcurrentHashMap<>();
    final AtomicInteger refusedConnections = new AtomicInteger();
    volatile HostReport host;

    private final Map<RunId, ListedRun> listed = new LinkedHashMap<>();
    private final Map<RunId, Launch> launches = new HashMap<>();
    private long revision;
    private boolean down;

    synchronized void list(ListedRun run, Launch launch) {
        listed.put(run.id(), run);
        launches.put(run.id(), launch);
        changed();
    }

    synchronized void unlist(RunId run) {
        listed.remove(run);
        changed();
    }

    synchronized void setDown(boolean isDown) {
        down = isDown;
        changed();
    }

    private synchronized void changed() {
        revision++;
        notifyAll();
    }

    private synchronized void requireUp() {
        if (down) {
            throw PbsError.UNAVAILABLE.exception();
        }
    }

    @Override
    public synchronized Connection connect(HostReport report) {
        if (down) {
            refusedConnections.incrementAndGet();
        }
        requireUp();
        host = report;
        return this;
    }

    @Override
    public synchronized RunList awaitRuns(long knownRevision) throws InterruptedException {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(3);
        while (revision == knownRevision && System.nanoTime() < deadline) {
            wait(3000);
        }
        requireUp();
        return new RunList(revision, List.copyOf(listed.values()));
    }

    @Override
    public synchronized Optional<Launch> launch(RunId run) {
        requireUp();
        if (listed.containsKey(run) && launches.get(run) == null) {
            throw PbsError.SYSTEM.saying("the script is gone");
        }
        return Optional.ofNullable(launches.get(run)).filter(launch -> listed.containsKey(run));
    }

    @Override
    public void ended(RunEnd end) {
        requireUp();
        ends.put(end.run(), end);
    }

    @Override
    public void noticesDelivered(RunId run, int through) {
        requireUp();
        noticesDone.put(run, through);
    }

    @Override
    public void stopped(RunId run, int suspension, Usage usage) {
        requireUp();
        stops.put(List.of(run, suspension), usage);
    }

    @Override
    public void sampled(Map<RunId, Usage> usage) {
        requireUp();
        samples.putAll(usage);
    }
}
