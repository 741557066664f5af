package org.millrace.agent;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.error.PbsError;
import org.millrace.model.stream.StreamRequest;
import org.millrace.schemas.run.AgentGateway;
import org.millrace.schemas.run.HookDesk;
import org.millrace.schemas.run.HostReport;
import org.millrace.schemas.run.Launch;
import org.millrace.schemas.run.ListedRun;
import org.millrace.schemas.run.Lookup;
import org.millrace.schemas.run.NodeHooks;
import org.millrace.schemas.run.RunEnd;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.RunList;
import org.millrace.schemas.run.Switchboard;
import org.millrace.schemas.run.Usage;

/** A server for one host, whose list the test edits. A run stays listed until the test removes it. */
final class FakeGateway implements AgentGateway, AgentGateway.Connection, HookDesk, Switchboard {
    final Set<RunId> gathered = ConcurrentHashMap.newKeySet();
    final Set<RunId> ready = ConcurrentHashMap.newKeySet();

    /** The attributes of the host's one vnode, n1. */
    final SortedMap<String, String> vnode = new ConcurrentSkipListMap<>(Map.of("state", "free"));

    private final BlockingQueue<Switchboard.Call> calls = new LinkedBlockingQueue<>();
    private final Map<Long, CompletableFuture<Switchboard.Answer>> answers = new ConcurrentHashMap<>();
    private NodeHooks hooks = NodeHooks.NONE;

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
        return new RunList(revision, List.copyOf(listed.values()), hooks.digest(), !calls.isEmpty());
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

    @Override
    public void gather(RunId run) {
        gathered.add(run);
    }

    @Override
    public void ready(RunId run) {
        ready.add(run);
    }

    synchronized void setHooks(ConfigObject... all) {
        hooks = new NodeHooks("at " + revision, "head", List.of(all), new TreeMap<>());
        changed();
    }

    @Override
    public HookDesk hookDesk() {
        return this;
    }

    @Override
    public synchronized NodeHooks hooks() {
        return hooks;
    }

    @Override
    public SortedMap<String, SortedMap<String, String>> lookUp(Lookup lookup) {
        return new TreeMap<>(lookup.kind().equals("node") ? Map.of("n1", new TreeMap<>(vnode)) : Map.of());
    }

    @Override
    public void changeVnodes(String hook, SortedMap<String, SortedMap<String, String>> changes) {
        vnode.putAll(changes.get("n1"));
    }

    /** As a user's command would, through the switchboard. */
    Switchboard.Answer ask(RunId run, StreamRequest request) {
        CompletableFuture<Switchboard.Answer> answer = new CompletableFuture<>();
        synchronized (this) {
            changed();
            answers.put(revision, answer);
            calls.add(new Switchboard.Call(revision, run, request));
        }
        return answer.orTimeout(40, TimeUnit.SECONDS).join();
    }

    @Override
    public List<Switchboard> switchboards() {
        return List.of(this);
    }

    @Override
    public List<Switchboard.Call> awaitCalls() throws InterruptedException {
        return List.of(calls.take());
    }

    @Override
    public void answer(Switchboard.Answer answer) {
        answers.get(answer.call()).complete(answer);
    }
}
