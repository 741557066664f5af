package org.millrace.server.stream;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.millrace.model.access.Identity;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.error.Spelling;
import org.millrace.model.job.JobId;
import org.millrace.model.job.JobRef;
import org.millrace.model.stream.StreamReply;
import org.millrace.model.stream.StreamRequest;
import org.millrace.projections.ReadModel;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.Run;
import org.millrace.schemas.job.Team;
import org.millrace.schemas.run.RunId;
import org.millrace.server.events.EventFeed;

/** Checks a user's request for a running job, and passes it to the agent that it is for. */
public final class JobStreams {
    /** Requests that one user may have waiting at this server: one for each host of a very wide job. */
    private static final int MOST_WAITING = 16_384;

    private static final long FIRST_PAUSE_MILLIS = 5;
    private static final long LAST_PAUSE_MILLIS = 640;

    private final EventFeed events;
    private final BiConsumer<Address, Command> commands;
    private final Switchboards switchboards;
    private final Map<String, Semaphore> placesByUser = new ConcurrentHashMap<>();

    public JobStreams(EventFeed events, BiConsumer<Address, Command> commands, Switchboards switchboards) {
        this.events = events;
        this.commands = commands;
        this.switchboards = switchboards;
    }

    public CompletableFuture<StreamReply> ask(Identity caller, StreamRequest request) {
        Semaphore places = placesByUser.computeIfAbsent(caller.user(), user -> new Semaphore(MOST_WAITING));
        if (!places.tryAcquire()) {
            return CompletableFuture.failedFuture(PbsError.RATE_LIMITED
                    .exception()
                    .advising("a user may have " + MOST_WAITING + " requests waiting for agents"));
        }
        return CompletableFuture.completedFuture(request)
                .thenCompose(same -> attempt(caller, request, find(request), FIRST_PAUSE_MILLIS))
                .whenComplete((reply, failure) -> places.release());
    }

    /** Keystrokes do not wait for the read barrier. Only a job that this server does not know yet is worth that. */
    private JobId find(StreamRequest request) {
        StreamRules.requireWellFormed(request);
        JobRef ref = JobRef.parse(request.job(), events.latest().config()::isThisServer);
        JobId whole = JobId.of(ref.number());
        if (ref.subjobs() != null && !ref.subjobs().matches("\\d{1,9}")) {
            throw oneSubjob();
        }
        JobId id = ref.subjobs() == null ? whole : whole.subjob(Integer.parseInt(ref.subjobs()));
        Job job =
                events.latest().job(id).or(() -> events.current().job(id)).orElseThrow(PbsError.UNKNOWN_JOB::exception);
        if (job.id().isArrayParent()) {
            throw oneSubjob();
        }
        return id;
    }

    private static PbsException oneSubjob() {
        return PbsError.INVALID_REQUEST.exception().advising("name one subjob of the array");
    }

    /** Looks again, after ever longer pauses, while the job has not started on the host. */
    private CompletableFuture<StreamReply> attempt(Identity caller, StreamRequest request, JobId id, long pauseMillis) {
        ReadModel model = events.latest();
        Job job = model.job(id).orElseThrow(PbsError.JOB_FINISHED::exception);
        StreamRules.requireRight(
                request,
                caller,
                job.owner(),
                () -> job.run().map(run -> run.allocation().hosts()).orElse(Set.of()),
                model.config());
        StreamRules.requireFit(request, job);
        StreamRules.requireSameRun(request, job.run().map(Run::version));
        Run run = job.run().filter(any -> any.stage() != Run.Stage.PROVISIONING).orElse(null);
        if (run != null) {
            RunId runId = new RunId(job.id(), run.version());
            String host = request instanceof StreamRequest.OfTasks tasks
                    ? tasks.host()
                    : run.allocation().firstHost();
            if (isReady(run, host)) {
                return switchboards.ask(host, runId, request);
            }
            if (pauseMillis == FIRST_PAUSE_MILLIS
                    && request instanceof StreamRequest.RunTasks
                    && run.teamOrFirstHost().member(host).isEmpty()) {
                commands.accept(Address.job(id.number()), new JobCommand.JoinHosts(runId, List.of(host)));
            }
        } else if (request instanceof StreamRequest.OfTasks) {
            throw PbsError.BAD_STATE.exception().advising("the job is not running");
        }
        if (pauseMillis > LAST_PAUSE_MILLIS) {
            return CompletableFuture.completedFuture(StreamReply.NOT_YET);
        }
        return CompletableFuture.runAsync(
                        () -> {}, CompletableFuture.delayedExecutor(pauseMillis, TimeUnit.MILLISECONDS))
                .thenCompose(paused -> attempt(caller, request, id, 2 * pauseMillis));
    }

    private static boolean isReady(Run run, String host) {
        if (host.equals(run.allocation().firstHost())) {
            return true;
        }
        Set<String> hosts = run.allocation().hosts();
        if (!hosts.contains(host)) {
            throw PbsError.UNKNOWN_NODE
                    .saying(host + " is not one of the job's hosts")
                    .advising(Spelling.suggestion(host, hosts));
        }
        Team team = run.teamOrFirstHost();
        Team.Presence presence = team.member(host).map(Team.Member::presence).orElse(Team.Presence.JOINING);
        if (presence == Team.Presence.GONE) {
            throw PbsError.BAD_STATE
                    .saying("the job cannot run tasks on " + host)
                    .advising(team.refusal());
        }
        return presence == Team.Presence.READY;
    }
}
