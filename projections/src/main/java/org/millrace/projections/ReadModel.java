package org.millrace.projections;

import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.millrace.commands.admission.AdmissionOwner;
import org.millrace.commands.admission.AdmissionState;
import org.millrace.commands.job.JobOwner;
import org.millrace.commands.job.state.JobState;
import org.millrace.commands.node.NodeOwner;
import org.millrace.model.access.Identity;
import org.millrace.model.config.Config;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;
import org.millrace.model.job.JobId;
import org.millrace.model.job.JobRef;
import org.millrace.model.partition.Partitions;
import org.millrace.model.request.Request;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.model.status.TraceLine;
import org.millrace.projections.config.ConfigListing;
import org.millrace.projections.config.SchedListing;
import org.millrace.projections.job.JobFacts;
import org.millrace.projections.job.JobListing;
import org.millrace.projections.job.RunLists;
import org.millrace.projections.load.Loads;
import org.millrace.projections.node.NodeIndex;
import org.millrace.projections.node.NodeListing;
import org.millrace.projections.query.Page;
import org.millrace.projections.query.Viewer;
import org.millrace.projections.reservation.ReservationListing;
import org.millrace.projections.reservation.ReservedVnodes;
import org.millrace.projections.series.LoadHistory;
import org.millrace.projections.series.LoadSeries;
import org.millrace.projections.trace.JobTrace;
import org.millrace.projections.usage.UsageQuery;
import org.millrace.projections.why.Evidence;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.OwnerKind;
import org.millrace.schemas.envelope.Row;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.mail.MailRow;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.node.NodeRow;
import org.millrace.schemas.payload.Payload;
import org.millrace.schemas.provision.ProvisionEvent;
import org.millrace.schemas.run.Launch;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.RunList;
import org.millrace.schemas.snapshot.SnapshotItem;
import org.slf4j.LoggerFactory;

/**
 * Everything that can be read about a cluster, built from its owners' events. One thread applies them, each shard's in
 * order; the result does not depend on how the shards are interleaved. Any thread may read.
 */
public final class ReadModel {
    private final Layout layout;
    private final LiveFacts live;
    private final JobFacts jobFacts;

    /** Set in a model of the past, which only answers queries, and by the permissions of this one. */
    private final @Nullable ReadModel present;

    private final List<Listener> listeners = new CopyOnWriteArrayList<>();

    /** Guards the shards' copies and the job projection. It is held for one event or one look-up at a time. */
    private final Object lock = new Object();

    private final Replica<AdmissionState> admission;
    private final Map<ShardId, Replica<JobState>> jobShards = new HashMap<>();
    private final Map<ShardId, Replica<?>> nodeShards = new HashMap<>();
    private final SchedulerReplicas schedulers = new SchedulerReplicas(lock);
    private final JobProjection jobs = new JobProjection();
    private NodeIndex nodes;

    private volatile Snapshot snapshot;

    public ReadModel(Layout layout, LiveFacts live) {
        this(layout, live, Checkpoint.EMPTY, List.of());
    }

    /** Goes on from what {@link #contents} gave. */
    public ReadModel(Layout layout, LiveFacts live, Checkpoint start, List<SnapshotItem.Ledger> ledgers) {
        this(layout, live, null, start);
        ledgers.forEach(jobs::read);
        jobs.loadHistory().beginWith(start.jobs(), start.nodes());
        jobs.listRuns(job -> jobShard(layout.shardOf(Address.job(job.number()))).config());
    }

    private ReadModel(Layout layout, LiveFacts live, @Nullable ReadModel present, Checkpoint start) {
        this.layout = layout;
        this.live = live;
        jobFacts = new JobFacts(
                layout,
                live,
                ZoneId.systemDefault(),
                schedulers::whyWaiting,
                schedulers::whyEachWaits,
                schedulers::estimate);
        this.present = present;

        admission = new Replica<>(new AdmissionOwner(), start.shard(ShardId.ADMISSION));
        nodes = start.nodes();
        jobs.goOnFrom(start);
        snapshot = new Snapshot(admission.config(), jobs.jobs(), nodes, jobs.loads(), jobs.reservations());
        for (ShardImage image : start.shards()) {
            ShardId shard = image.position().shard();
            switch (shard.kind()) {
                case JOBS -> jobShards.put(shard, new Replica<>(new JobOwner(), image));
                case NODES -> nodeShards.put(shard, new Replica<>(new NodeOwner(), image));
                case SCHEDULER -> schedulers.goOnFrom(image);
                case ADMISSION -> {}
            }
        }
    }

    /** A model for queries about the past, to which the events after the checkpoint can be applied. */
    public ReadModel pastFrom(Checkpoint checkpoint, LiveFacts then) {
        return new ReadModel(layout, then, this, checkpoint);
    }

    /** Builds now what the shard's first event would otherwise wait for. For a scheduler it grows with the queue. */
    public void buildIndexes(ShardId shard) {
        synchronized (lock) {
            replica(shard).buildIndexes();
        }
    }

    public Checkpoint checkpoint() {
        synchronized (lock) {
            List<ShardImage> shards = Stream.of(
                            List.of(admission), jobShards.values(), nodeShards.values(), schedulers.all())
                    .<Replica<?>>flatMap(Collection::stream)
                    .map(Replica::image)
                    .toList();
            return new Checkpoint(shards, jobs.jobs(), nodes, jobs.reservations(), jobs.counter());
        }
    }

    /** It is taken at once, and read while events go on. */
    public ModelContents contents() {
        synchronized (lock) {
            return new ModelContents(checkpoint(), jobs.ledgers().stream().flatMap(Function.identity()));
        }
    }

    /** Lets go of the detail that only events before this time could need. */
    public void forgetBefore(Instant time) {
        boolean more = true;
        while (more) {
            synchronized (lock) {
                more = jobs.usage().mergeSomeBefore(time);
            }
        }
        synchronized (lock) {
            jobs.owners().forgetBefore(time, jobs.jobs());
        }
    }

    private Viewer viewer(Identity caller, Snapshot now) {
        return Viewer.of(caller, now.config(), present == null ? now.config() : present.config());
    }

    public void listen(Listener listener) {
        listeners.add(listener);
    }

    /** Refuses an event that is not its shard's next, and then changes nothing. */
    public void apply(ShardId from, EventRecord record) {
        List<Consumer<Listener>> news = new ArrayList<>();
        synchronized (lock) {
            switch (from.kind()) {
                case JOBS -> {
                    if (present == null) {
                        jobs.apply(jobShard(from), record, news);
                    } else {
                        jobs.index(jobShard(from), record);
                    }
                }
                case NODES -> applyToNodes(from, record, news);
                case ADMISSION, SCHEDULER -> replica(from).apply(record);
            }
            news.add(listener -> listener.applied(record));
            if (from.kind() == OwnerKind.SCHEDULER) {
                news.add(listener -> listener.scheduled(from.partition(), record));
            }
            snapshot = new Snapshot(admission.config(), jobs.jobs(), nodes, jobs.loads(), jobs.reservations());
        }
        news.forEach(item -> listeners.forEach(listener -> tell(listener, item)));
    }

    /** The event has been applied and cannot be read again, so a failure that got out would stop the reader for good. */
    private static void tell(Listener listener, Consumer<Listener> news) {
        try {
            news.accept(listener);
        } catch (RuntimeException fault) {
            LoggerFactory.getLogger(ReadModel.class)
                    .error("{} missed a change", listener.getClass().getSimpleName(), fault);
        }
    }

    public Config config() {
        return snapshot.config();
    }

    public Loads loads() {
        return snapshot.loads();
    }

    /** Each partition's load over time. A model of the past has only its own moment's. */
    public LoadSeries load(Instant from, Instant now) {
        Snapshot moment = snapshot;
        LoadHistory history =
                present == null ? jobs.loadHistory() : new LoadHistory().beginWith(moment.jobs(), moment.nodes());
        return history.series(Partitions.all(moment.config()), from, now);
    }

    /** The shard's rows, as its events so far have made them. */
    public SortedMap<String, Row> rows(ShardId shard) {
        synchronized (lock) {
            return replica(shard).image().rows();
        }
    }

    /** Looks something up in admission's state. Events wait meanwhile, so it must be quick. */
    public <T> T admission(Function<AdmissionState, T> lookUp) {
        synchronized (lock) {
            return lookUp.apply(admission.own());
        }
    }

    /** A bad attribute or criterion is refused at once. The statuses are made as they are read. */
    public Listing query(Query query, Identity caller) {
        Snapshot now = snapshot;
        Viewer viewer = viewer(caller, now);
        ConfigListing configured = new ConfigListing(viewer, now.loads());
        return switch (query.kind()) {
            case RESERVATION ->
                new ReservationListing(
                                now.reservations(), viewer, number -> live.ownerOf(layout.shardOf(Address.job(number))))
                        .answer(query);
            case JOB -> JobListing.of(now.jobs(), query, viewer, jobFacts);
            case NODE ->
                new NodeListing(
                                now.nodes(),
                                now.loads(),
                                new ReservedVnodes(now.reservations(), now.jobs()::find),
                                viewer,
                                this::ownerOfNode)
                        .answer(query);
            case SERVER ->
                new ConfigListing(
                                viewer,
                                now.reservations()
                                        .addedTo(now.loads(), now.config().resources()))
                        .server(query, layout, live);
            case QUEUE -> configured.queues(query, now.nodes().tiedQueues());
            case RESOURCE -> configured.resources(query);
            case HOOK -> configured.hooks(query);
            case SCHED ->
                new SchedListing(viewer, live).scheds(query, schedulers::isInPass, schedulers::fairshareUsage);
            case POLICY -> new SchedListing(viewer, live).policies(query);
            case TIME_WINDOW -> new SchedListing(viewer, live).windows(query);
        };
    }

    /** One page of a query that names no objects: jobs by number, and other kinds by name. */
    public Page page(Query query, Page.Wanted wanted, Identity caller) {
        Snapshot now = snapshot;
        return query.kind() == ObjectKind.JOB
                ? JobListing.page(now.jobs(), query, wanted, viewer(caller, now), jobFacts)
                : Page.byName(query(query, caller), wanted);
    }

    public List<UsageQuery.Line> usage(UsageQuery query, Identity caller) {
        return jobs.usage().answer(query, Viewer.of(caller, config()));
    }

    /** Those of a job, or of a subjob's array; none if it is unknown. */
    public List<Request> requestsOf(String jobId) {
        Snapshot now = snapshot;
        return now.jobs()
                .entry(JobRef.parse(jobId, now.config()::isThisServer).number())
                .map(entry -> entry.job().spec().requests())
                .orElse(List.of());
    }

    /** Known even after the job has left history. */
    public Optional<Identity> ownerOfJob(long number) {
        synchronized (lock) {
            return jobs.owners().of(number);
        }
    }

    /** The story of a job, array or subjob. It can be told even after the job has left history. */
    public List<TraceLine> trace(String jobId, Identity caller, EventLog log) {
        Snapshot now = snapshot;
        return JobTrace.of(jobId, now.jobs(), viewer(caller, now), jobFacts, log);
    }

    /** Works something out from the owners' own state. Events wait meanwhile, so it must be quick. */
    public <T> T examine(Identity caller, Function<Evidence, T> question) {
        synchronized (lock) {
            return question.apply(new Evidence(
                    layout,
                    live.now(),
                    present == null ? live::now : present.live::now,
                    viewer(caller, snapshot),
                    snapshot.jobs(),
                    snapshot.nodes(),
                    snapshot.reservations(),
                    admission.own(),
                    partition -> schedulers.of(ShardId.scheduler(partition)).own(),
                    shard -> replica(shard).store()));
        }
    }

    /** A job, array or subjob, with no check of who asks. */
    public Optional<Job> job(JobId id) {
        return snapshot.jobs().find(id);
    }

    /** The runs that have processes on this host, or are to. */
    public RunList runsOf(String host) {
        synchronized (lock) {
            return jobs.runLists().of(host);
        }
    }

    /** Nothing unless the run is on that host's list. Fails with {@code SYSTEM} if its payload is gone. */
    public Optional<Launch> launchOf(String host, RunId run) {
        Job job;
        Config config;
        synchronized (lock) {
            if (!jobs.runLists().lists(host, run)) {
                return Optional.empty();
            }
            job = jobs.jobs().find(run.job()).orElseThrow();
            config = jobShard(layout.shardOf(Address.job(run.job().number()))).config();
        }
        Payload own = payload(job.payload());
        Payload payload = job.runEnvironment()
                .map(name -> own.with(payload(name).environment()))
                .orElse(own);
        return Optional.of(RunLists.launch(job, config, payload));
    }

    /** The letter in this job shard's outbox that is due first. */
    public Optional<MailRow.WaitingLetter> firstLetter(ShardId shard) {
        synchronized (lock) {
            return jobShard(shard).own().outbox().first();
        }
    }

    /** The start of this job, or of a subjob of this array, that {@code runjob} hooks are to judge next. */
    public Optional<AwaitedVerdict> awaitedVerdict(long job) {
        synchronized (lock) {
            return AwaitedVerdict.firstOf(
                    jobShard(layout.shardOf(Address.job(job))).own(), job);
        }
    }

    /** The numbers of the jobs that have an {@link #awaitedVerdict}, in order. */
    public List<Long> jobsAwaitingVerdicts() {
        synchronized (lock) {
            return jobShards.values().stream()
                    .flatMap(shard -> shard.own().pending().jobs().stream())
                    .sorted()
                    .toList();
        }
    }

    private Payload payload(String name) {
        return live.payload(name)
                .orElseThrow(
                        () -> PbsError.SYSTEM.saying("the job's script and environment are not on the payload topic"));
    }

    /** In order of creation. */
    public List<Node> nodesOf(String host) {
        return snapshot.nodes().on(host).stream().map(NodeRow.NodeEntry::node).toList();
    }

    /** In order of creation. */
    public List<Node> nodes() {
        return snapshot.nodes().all().stream().map(NodeRow.NodeEntry::node).toList();
    }

    /** Every vnode at this moment, with those that are being provisioned. */
    public NodeIndex nodeIndex() {
        return snapshot.nodes();
    }

    private void applyToNodes(ShardId from, EventRecord record, List<Consumer<Listener>> news) {
        NodeIndex before = nodes;
        for (RowChange write : replica(from).apply(record)) {
            nodes = nodes.following(write);
            jobs.loadHistory().nodeWritten(write, record.at());
        }
        if (!nodes.equals(before)) {
            news.add(Listener::nodesChanged);
        }
        if (record.event() instanceof ProvisionEvent.HookCallDue due) {
            news.add(listener -> listener.provisionCallDue(due.vnode()));
        }
    }

    private String ownerOfNode(String name) {
        return live.ownerOf(layout.shardOf(Address.node(name)));
    }

    private Replica<?> replica(ShardId shard) {
        return switch (shard.kind()) {
            case ADMISSION -> admission;
            case JOBS -> jobShard(shard);
            case NODES -> nodeShards.computeIfAbsent(shard, id -> new Replica<>(new NodeOwner(), ShardImage.empty(id)));
            case SCHEDULER -> schedulers.of(shard);
        };
    }

    private Replica<JobState> jobShard(ShardId shard) {
        return jobShards.computeIfAbsent(shard, id -> new Replica<>(new JobOwner(), ShardImage.empty(id)));
    }
}
