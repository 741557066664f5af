package org.millrace.server.gateway;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Endpoint;
import org.millrace.ifl.call.Submission;
import org.millrace.model.access.Identity;
import org.millrace.model.alternative.Expansion;
import org.millrace.model.config.Config;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.Outage;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.job.JobRef;
import org.millrace.model.status.Explanation;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.model.status.TraceLine;
import org.millrace.model.stream.StreamReply;
import org.millrace.model.stream.StreamRequest;
import org.millrace.projections.EventLog;
import org.millrace.projections.ReadModel;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.envelope.OwnerKind;
import org.millrace.schemas.envelope.UserCommand;
import org.millrace.server.events.EventFeed;
import org.millrace.server.hook.Hooks;
import org.millrace.server.limit.Intake;
import org.millrace.server.past.TimeTravel;
import org.millrace.server.payload.Payloads;
import org.millrace.server.schedlog.SchedSwitches;
import org.millrace.server.stream.JobStreams;
import org.millrace.server.thread.DaemonThreads;

/** Serves callers whose identity is established: their calls become commands, and their queries see every answer. */
public final class Gateway {
    /** For the short steps between a write and the next. They must not run on Kafka's own threads. */
    static final Executor CONTINUATIONS = Executors.newFixedThreadPool(2, DaemonThreads.named("gateway"));

    private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);
    private static final Set<String> SUBMISSION_SETTINGS = Set.of("default_qsub_arguments", Expansion.LIMIT);

    private final EventFeed events;
    private final EventLog log;
    private final TimeTravel past;
    private final Commander commander;
    private final Submissions submissions;
    private final Screenings screenings;
    private final DryRuns dryRuns;
    private final Explanations explanations;
    private final DiskReserve disk;
    private final HeapReserve heap = new HeapReserve();
    private final JobStreams streams;
    private final JobWaits waits = new JobWaits();
    private final Intake intake = new Intake();
    private final CompletableFuture<Call.Terminate> termination = new CompletableFuture<>();

    public Gateway(
            EventFeed events,
            EventLog log,
            TimeTravel past,
            Commander commander,
            Payloads payloads,
            DiskReserve disk,
            Hooks hooks,
            JobStreams streams) {
        this.streams = streams;
        this.events = events;
        this.log = log;
        this.past = past;
        this.commander = commander;
        this.submissions = new Submissions(commander, payloads, events.submissions());
        this.screenings = new Screenings(hooks, events.answers(), this::deliver);
        this.dryRuns = new DryRuns(hooks, disk, heap);
        this.explanations = new Explanations(past);
        this.disk = disk;
        events.latest().listen(waits);
    }

    /** Completes when a manager has asked the cluster to stop. */
    public CompletableFuture<Call.Terminate> termination() {
        return termination;
    }

    /** What answers the query: this model of the present, or one of the moment that the query asks about. */
    public ReadModel modelFor(Query query, ReadModel present) {
        return query.moment().map(past::to).orElse(present);
    }

    public Endpoint endpointFor(Identity caller) {
        return new Session(caller);
    }

    /** Completes with the result once the change is stored. */
    public CompletableFuture<String> call(Origin origin, Call call) {
        try {
            return send(origin, call).handle((answer, failure) -> {
                if (failure != null) {
                    throw Outage.of(PbsError.OUTCOME_UNKNOWN, config().serverName());
                }
                return answer.orThrow();
            });
        } catch (PbsException refusal) {
            return CompletableFuture.failedFuture(refusal);
        }
    }

    private CompletableFuture<Answer> send(Origin origin, Call call) {
        Commander.checkRequestId(origin.requestId());
        Runnable leave = intake.enter(
                origin.caller().user(), call instanceof Call.SubmitJob submit ? Submissions.bytesOf(submit.job()) : 0);
        try {
            return screenings.send(origin, call).whenComplete((answer, failure) -> leave.run());
        } catch (RuntimeException refusal) {
            leave.run();
            throw refusal;
        }
    }

    /**
     * A command goes straight to its job's shard, and a new configuration to the schedulers. Neither may get there before
     * a job that has been promised.
     */
    private void awaitJobsOf(Call call, Address to) {
        boolean namesSeveral = call instanceof Call.OrderJobs || call instanceof Call.PreemptJobs;
        boolean configures = call instanceof Call.Manage || call instanceof Call.ManageAll;
        if (namesSeveral
                || configures
                || (to.kind() == OwnerKind.JOBS
                        && events.latest().ownerOfJob(Long.parseLong(to.key())).isEmpty())) {
            var unused = events.current();
        }
    }

    private CompletableFuture<Answer> deliver(Origin origin, Call call) {
        SchedSwitches.check(call, origin.caller(), config());
        if (call instanceof Call.SubmitJob submit) {
            try {
                disk.checkRoomForJobs();
                heap.checkRoomForJobs();
            } catch (PbsException full) {
                // This may be a retry, whose first try got in.
                var unused = events.current();
                return CompletableFuture.completedFuture(
                        events.answers().find(origin).orElseThrow(() -> full));
            }
            return submissions.submit(origin, submit.job());
        }
        UserCommand command = new CallTranslation(config()).commandFor(call);
        awaitJobsOf(call, command.address());
        CompletableFuture<Answer> answer = commander.request(origin, command);
        return call instanceof Call.Terminate terminate
                ? answer.thenApply(given -> stopIfGranted(given, terminate))
                : answer;
    }

    private Answer stopIfGranted(Answer answer, Call.Terminate terminate) {
        if (answer.code() == 0) {
            termination.complete(terminate);
        }
        return answer;
    }

    /** Waits for no more than the query can show. */
    private ReadModel presentFor(Query query) {
        return switch (query.kind()) {
            case JOB, QUEUE, RESERVATION -> events.current();
            case SERVER -> asksForSubmissionSettings(query) ? events.configured() : events.current();
            case RESOURCE -> events.configured();
            case HOOK, NODE, SCHED, POLICY, TIME_WINDOW -> events.committed();
        };
    }

    /** Every {@code qsub} does, and need not wait for the jobs of those before it. */
    private static boolean asksForSubmissionSettings(Query query) {
        return query.criteria().isEmpty()
                && !query.attributes().isEmpty()
                && SUBMISSION_SETTINGS.containsAll(query.attributes());
    }

    private Config config() {
        return events.latest().config();
    }

    private final class Session implements Endpoint {
        private final Identity caller;

        Session(Identity caller) {
            this.caller = caller;
        }

        @Override
        public CompletableFuture<String> call(String requestId, Call call) {
            return Gateway.this.call(Commander.origin(caller, requestId), call);
        }

        @Override
        public Listing query(Query query) {
            return modelFor(query, readable(presentFor(query))).query(query, caller);
        }

        @Override
        public Status awaitJob(String job, String states, Duration wait) {
            Query query = Query.all(ObjectKind.JOB).named(List.of(job)).with(Query.Option.HISTORY);
            ReadModel model = readable();
            return waits.await(
                    JobRef.parse(job, config()::isThisServer).number(),
                    () -> model.query(query, caller).orThrow().get(0),
                    status -> status.get("job_state").filter(states::contains).isPresent(),
                    wait.compareTo(LONGEST_WAIT) < 0 ? wait : LONGEST_WAIT);
        }

        @Override
        public List<TraceLine> trace(String job) {
            return readable().trace(job, caller, log);
        }

        @Override
        public Explanation why(String job, @Nullable Instant at) {
            return explanations.of(job, at, caller, readable());
        }

        @Override
        public Explanation dryRun(Submission job) {
            return dryRuns.of(job, caller, readable());
        }

        @Override
        public CompletableFuture<StreamReply> stream(StreamRequest request) {
            return streams.ask(caller, request);
        }

        private ReadModel readable() {
            return readable(events.current());
        }

        private ReadModel readable(ReadModel model) {
            model.config().requireAccess(caller);
            return model;
        }

        @Override
        public void close() {}
    }
}
