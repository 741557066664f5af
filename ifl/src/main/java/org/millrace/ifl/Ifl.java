package org.millrace.ifl;

import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Endpoint;
import org.millrace.ifl.call.Futures;
import org.millrace.ifl.call.Preemption;
import org.millrace.ifl.call.Submission;
import org.millrace.ifl.http.Certificates;
import org.millrace.ifl.http.HttpEndpoint;
import org.millrace.ifl.http.Route;
import org.millrace.ifl.http.ServerChoice;
import org.millrace.model.access.BearerToken;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Verb;
import org.millrace.model.error.PbsException;
import org.millrace.model.resource.Durations;
import org.millrace.model.status.Criterion;
import org.millrace.model.status.Explanation;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.model.status.TraceLine;
import org.millrace.model.stream.StreamReply;
import org.millrace.model.stream.StreamRequest;

/**
 * A connection to a cluster: connect once, call, close. It may be shared by threads.
 *
 * <p>A change returns once it is stored, and every later read shows it. A failure is a {@link PbsException}. During an
 * outage a request is repeated, with no second effect, for {@code PBS_REQUEST_TIMEOUT} seconds (60 by default).
 */
public final class Ifl implements AutoCloseable {
    private final Endpoint endpoint;
    private final String requestPrefix;
    private final AtomicLong requests;
    private final @Nullable Instant moment;

    /**
     * @param requestPrefix unique to this connection. Making the same calls again under the same prefix repeats their
     *     results and not their effects
     */
    public Ifl(Endpoint endpoint, String requestPrefix) {
        this(endpoint, requestPrefix, new AtomicLong(), null);
    }

    private Ifl(Endpoint endpoint, String requestPrefix, AtomicLong requests, @Nullable Instant moment) {
        this.endpoint = endpoint;
        this.requestPrefix = requestPrefix;
        this.requests = requests;
        this.moment = moment;
    }

    /** Connects to this machine's cluster, as the user who runs the program. */
    public static Ifl connect() {
        return connect(ClusterHome.find(System.getenv()));
    }

    public static Ifl connect(ClusterHome home) {
        return over(Route.to(home), ServerChoice.in(System.getenv()));
    }

    /** Connects as the user whose token this is. */
    public static Ifl connect(URI url, String token) {
        return connect(List.of(url), token);
    }

    /** Any one of these servers is enough. */
    public static Ifl connect(List<URI> servers, String token) {
        return over(Route.to(servers, token), ServerChoice.ANY);
    }

    /** @param trust decides which servers' certificates are accepted, as {@link Certificates#trusting} does */
    public static Ifl connect(List<URI> servers, String token, SSLContext trust) {
        return over(Route.to(servers, token).trusting(trust), ServerChoice.ANY);
    }

    private static Ifl over(Route route, ServerChoice choice) {
        long seconds = Optional.ofNullable(System.getenv("PBS_REQUEST_TIMEOUT"))
                .flatMap(Durations::parse)
                .orElse(60L);
        return new Ifl(
                new HttpEndpoint(route, choice, Duration.ofSeconds(seconds)),
                UUID.randomUUID().toString());
    }

    /** Returns the new job's id. */
    public String submit(Submission job) {
        return call(new Call.SubmitJob(job));
    }

    /** @param changes by PBS name, with resources as {@code Resource_List.NAME}; an empty value unsets */
    public void alterJob(String job, Map<String, String> changes) {
        call(new Call.AlterJob(job, changes));
    }

    public CompletableFuture<String> alterJobAsync(String job, Map<String, String> changes) {
        return callAsync(new Call.AlterJob(job, changes));
    }

    public void deleteJob(String job) {
        call(new Call.DeleteJob(job, false, false));
    }

    /** Deletes each job on its own. Returns the failures, by id, in the order given. */
    public Map<String, PbsException> deleteJobs(List<String> jobs) {
        Map<String, CompletableFuture<String>> deletions = new LinkedHashMap<>();
        jobs.forEach(job -> deletions.computeIfAbsent(job, id -> callAsync(new Call.DeleteJob(id, false, false))));
        Map<String, PbsException> failures = new LinkedHashMap<>();
        deletions.forEach((job, deletion) -> {
            try {
                await(deletion);
            } catch (PbsException failure) {
                failures.put(job, failure);
            }
        });
        return failures;
    }

    /** @param types letters from "uos": user, operator and system holds */
    public void holdJob(String job, String types) {
        call(new Call.HoldJob(job, types));
    }

    public void releaseJob(String job, String types) {
        call(new Call.ReleaseJob(job, types));
    }

    public void moveJob(String job, String queue) {
        call(new Call.MoveJob(job, queue));
    }

    /** Swaps two jobs' places, and their queues if those differ. */
    public void orderJobs(String job, String other) {
        call(new Call.OrderJobs(job, other));
    }

    /** Adds a line to a running job's standard output, its standard error, or both. */
    public void messageJob(String job, boolean toOutput, boolean toError, String text) {
        call(new Call.MessageJob(job, toOutput, toError, text));
    }

    public void signalJob(String job, String signal) {
        call(new Call.SignalJob(job, signal));
    }

    /**
     * For operators: suspends, requeues or deletes each job, as its partition's {@code preempt_order} says. Returns what
     * became of each, in the order given.
     */
    public List<Preemption> preemptJobs(List<String> jobs) {
        Call.PreemptJobs call = new Call.PreemptJobs(jobs);
        return Preemption.listOf(call, call(call));
    }

    public void rerunJob(String job) {
        call(new Call.RerunJob(job, false));
    }

    /** @param vnodes as {@code (n1:ncpus=2)+(n2:ncpus=2)}; null lets the scheduler choose */
    public void runJob(String job, @Nullable String vnodes) {
        call(new Call.RunJob(job, vnodes));
    }

    /** The result completes once the start is stored. */
    public CompletableFuture<String> runJobAsync(String job, @Nullable String vnodes) {
        return callAsync(new Call.RunJob(job, vnodes));
    }

    /** @param vnodes none means all but those of the job's first host */
    public void releaseNodes(String job, List<String> vnodes) {
        call(new Call.ReleaseNodes(job, vnodes));
    }

    /** Releases all but the job's first host and a number of other hosts, or the chunks of a {@code select=}. */
    public void keepNodes(String job, String keep) {
        call(new Call.KeepNodes(job, keep));
    }

    /**
     * Returns the new reservation's id. It is unconfirmed until a scheduler has decided.
     *
     * @param attributes by PBS name, with resources as {@code Resource_List.NAME}
     */
    public String submitReservation(Map<String, String> attributes) {
        return call(new Call.SubmitReservation(attributes, "", List.of(), 0)).replaceFirst(" .*", "");
    }

    /** Asks for a change. If its scheduler denies it, the reservation stays as it was. */
    public void alterReservation(String reservation, Map<String, String> changes) {
        call(new Call.AlterReservation(reservation, changes, 0));
    }

    /** Deletes its jobs too. */
    public void deleteReservation(String reservation) {
        call(new Call.DeleteReservation(reservation));
    }

    /** For managers: puts a reservation that has not started on these vnodes, which must be free. */
    public void confirmReservation(String reservation, String vnodes) {
        call(new Call.ConfirmReservation(reservation, vnodes));
    }

    /** What {@code qmgr} does. The server's name may be empty. */
    public void manage(Verb verb, ObjectKind kind, String name, List<Setting> settings) {
        call(new Call.Manage(verb, kind, name, settings));
    }

    /** Stops the cluster's daemons. Running jobs go on, unless {@code killJobs}. */
    public void terminate(boolean killJobs) {
        call(new Call.Terminate(killJobs, false));
    }

    /** The name of the server that has the job. */
    public String locateJob(String job) {
        Query query = Query.all(ObjectKind.JOB)
                .named(List.of(job))
                .showing(List.of("server"))
                .with(Query.Option.HISTORY);
        return query(query).orThrow().get(0).get("server").orElseThrow();
    }

    /** The ids of the unfinished jobs that meet all these criteria, in queue order. */
    public List<String> selectJobs(List<Criterion> criteria) {
        Query query = new Query(ObjectKind.JOB, List.of(), List.of("job_state"), criteria, Set.of());
        return query(query).orThrow().stream().map(Status::name).toList();
    }

    /** The full status of the unfinished jobs that meet all these criteria, in queue order. */
    public List<Status> selectStatus(List<Criterion> criteria) {
        return query(new Query(ObjectKind.JOB, List.of(), List.of(), criteria, Set.of()))
                .orThrow();
    }

    /** One status for each named host, or for all, summed over its vnodes. */
    public List<Status> hostStatus(String... hosts) {
        return query(Query.all(ObjectKind.NODE).named(List.of(hosts)).with(Query.Option.BY_HOST))
                .orThrow();
    }

    /** The full status of the named objects, or with no names of all of that kind. Finished jobs count if named. */
    public List<Status> status(ObjectKind kind, String... names) {
        Query query = Query.all(kind).named(List.of(names));
        return query(kind == ObjectKind.JOB && names.length > 0 ? query.with(Query.Option.HISTORY) : query)
                .orThrow();
    }

    public Listing query(Query query) {
        return endpoint.query(moment == null ? query : query.at(moment));
    }

    /** This same connection, with every status, selection and {@link #why} as of a past moment. Changes still act on the present. */
    public Ifl at(Instant past) {
        return new Ifl(endpoint, requestPrefix, requests, past);
    }

    /** The job's status once it is in one of these states, given as letters, or as it is when the wait is over. */
    public Status awaitJob(String job, String states, Duration wait) {
        return endpoint.awaitJob(job, states, wait);
    }

    /** What {@code qpeek}, {@code pbsdsh} and {@code qsub -I} are made of. */
    public CompletableFuture<StreamReply> stream(StreamRequest request) {
        return endpoint.stream(request);
    }

    /** The job's history, from the event log. */
    public List<TraceLine> traceJob(String job) {
        return endpoint.trace(job);
    }

    /** What keeps the job from running, or kept it. */
    public Explanation why(String job) {
        return endpoint.why(job, moment);
    }

    /** When and where the job would start. It fails as {@link #submit} would, and submits nothing. */
    public Explanation dryRun(Submission job) {
        return endpoint.dryRun(job);
    }

    /** A new bearer token that stands for the caller for a day. */
    public String issueToken() {
        return issueToken(Duration.ofDays(1));
    }

    public String issueToken(Duration lifetime) {
        return issueTokenFor(null, lifetime);
    }

    /** @param user null for the caller; only a manager may name another */
    public String issueTokenFor(@Nullable String user, Duration lifetime) {
        String token = BearerToken.generate();
        call(new Call.AddToken(BearerToken.hash(token), lifetime.toSeconds(), user));
        return token;
    }

    /** Makes any change, and returns its result. */
    public String call(Call call) {
        return await(callAsync(call));
    }

    /** Starts a change without waiting for it. */
    public CompletableFuture<String> callAsync(Call call) {
        return endpoint.call(requestPrefix + "." + requests.incrementAndGet(), call);
    }

    /** The result of {@link #callAsync}, or the {@link PbsException} that it failed with. */
    public static String await(CompletableFuture<String> result) {
        return Futures.join(result);
    }

    @Override
    public void close() {
        endpoint.close();
    }
}
