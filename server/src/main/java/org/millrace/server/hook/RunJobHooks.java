package org.millrace.server.hook;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.millrace.model.access.Identity;
import org.millrace.model.alternative.Alternatives;
import org.millrace.model.config.Config;
import org.millrace.model.config.HookEvent;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.job.JobRef;
import org.millrace.model.request.Request;
import org.millrace.model.status.Status;
import org.millrace.projections.AwaitedVerdict;
import org.millrace.projections.Listener;
import org.millrace.projections.ReadModel;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.envelope.UserCommand;
import org.millrace.schemas.job.Clearance;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.payload.Payload;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.server.events.EventFeed;
import org.millrace.server.instance.Holdings;
import org.millrace.server.payload.Payloads;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Judges the starts that this server's job shards hold back. It keeps nothing that matters: a start waits in its shard
 * until a verdict arrives, so one that is lost with a server is simply judged again by the shard's next holder.
 */
final class RunJobHooks implements Listener {
    private static final Logger LOG = LoggerFactory.getLogger(RunJobHooks.class);
    private static final Executor AFTER_A_PAUSE = CompletableFuture.delayedExecutor(2, TimeUnit.SECONDS);

    private final HookChain chain;
    private final Lanes lanes;
    private final EventFeed events;
    private final Payloads payloads;
    private final OwnCommands commands;
    private final Identity account;
    private final Holdings holdings;
    private final Set<Long> beingJudged = new HashSet<>();

    RunJobHooks(
            HookChain chain,
            Lanes lanes,
            EventFeed events,
            Payloads payloads,
            OwnCommands commands,
            Identity account,
            Holdings holdings) {
        this.holdings = holdings;
        this.chain = chain;
        this.lanes = lanes;
        this.events = events;
        this.payloads = payloads;
        this.commands = commands;
        this.account = account;
    }

    void start() {
        events.latest().listen(this);
        holdings.onChange(this::judgeAllWaiting);
        judgeAllWaiting();
    }

    private void judgeAllWaiting() {
        events.latest().jobsAwaitingVerdicts().forEach(this::startProposed);
    }

    @Override
    public synchronized void startProposed(long job) {
        if (beingJudged.contains(job) || !holdings.holds(Address.job(job))) {
            return;
        }
        events.latest().awaitedVerdict(job).ifPresent(awaited -> {
            beingJudged.add(job);
            String owner = awaited.taker().map(taker -> taker.owner().user()).orElse("");
            var unused = lanes.begin("starts of " + owner, () -> judge(job)).whenComplete((done, failure) -> {
                if (failure == null) {
                    lookAgain(job);
                } else {
                    LOG.warn("Cannot settle the start of job {} yet: {}", job, failure.toString());
                    AFTER_A_PAUSE.execute(() -> lookAgain(job));
                }
            });
        });
    }

    private synchronized void lookAgain(long job) {
        beingJudged.remove(job);
        startProposed(job);
    }

    private CompletableFuture<Void> judge(long number) {
        ReadModel model = events.committed();
        AwaitedVerdict awaited = model.awaitedVerdict(number).orElse(null);
        if (awaited == null) {
            return CompletableFuture.completedFuture(null);
        }
        Job job = awaited.taker().orElse(null);
        if (job == null) {
            return settle(awaited.rejected("the job has changed")).thenAccept(closed -> {});
        }
        ClusterView cluster = ClusterView.of(model, account);
        Verdict verdict = chain.run(callFor(awaited, job, cluster), cluster);
        PbsException rejection = verdict.rejection();
        return rejection == null
                ? accept(awaited, job, verdict.job(), cluster.config())
                : reject(awaited, job, rejection.getMessage(), verdict);
    }

    private HookCall callFor(AwaitedVerdict awaited, Job job, ClusterView cluster) {
        Status status = cluster.job(job.id().at(cluster.config().serverName()));
        Allocation allocation = awaited.start().allocation();
        Request chosen = awaited.request(job);
        SortedMap<String, String> shown = ClusterView.withRequest(ClusterView.attributesOf(status), chosen);
        if (job.spec().requests().size() > 1) {
            shown.put(Alternatives.SELECTED, Integer.toString(allocation.request() + 1));
            shown.put(Alternatives.SELECTED_SPEC, Alternatives.selectOf(chosen));
        }
        shown.put("exec_vnode", allocation.execVnode());
        shown.put("exec_host", allocation.execHost());
        Optional<Identity> asker = Optional.ofNullable(awaited.start().asker()).map(Origin::caller);
        return new HookCall(
                HookEvent.RUNJOB,
                asker.map(Identity::user).orElse("Scheduler"),
                asker.orElse(account).host(),
                shown,
                Map.of("job_id", status.name(), "alternative", allocation.request() + 1));
    }

    private CompletableFuture<Void> accept(AwaitedVerdict awaited, Job job, Changes changes, Config config) {
        Changes variables = changes.under(Changes.VARIABLE);
        String name = variables.isEmpty() ? null : Payloads.newName(job.owner().user(), "run-" + job.id());
        Clearance clearance;
        try {
            clearance = Clearances.of(changes, job, awaited.request(job), config.resources(), name);
        } catch (PbsException fault) {
            String message = "request rejected by filter hook: " + fault.getMessage();
            LOG.error("Job {}: runjob {} {}", job.id(), message, fault.advice());
            return reject(awaited, job, message, Verdict.failed(fault));
        }
        if (name == null) {
            return settle(awaited.accepted(clearance)).thenAccept(applied -> {});
        }
        Map<String, String> own =
                payloads.read(job.payload()).map(Payload::environment).orElseGet(TreeMap::new);
        Payload environment = new Payload(new byte[0], List.of(), variables.appliedTo(own), "");
        payloads.write(name, environment).join();
        return settle(awaited.accepted(clearance)).thenAcceptAsync(applied -> {
            if (!applied) {
                payloads.discard(name, environment);
            }
        });
    }

    /** The job's pause after a rejection leaves time for a hold to arrive. If that is lost, the hook asks again. */
    private CompletableFuture<Void> reject(AwaitedVerdict awaited, Job job, String message, Verdict verdict) {
        List<UserCommand> changes = new ArrayList<>(verdict.vnodeCommands());
        if (!verdict.job().isEmpty()) {
            changes.add(new JobCommand.Alter(
                    JobRef.to(job.id().parent()), verdict.job().asTexts()));
        }
        return settle(awaited.rejected(message.replaceAll("\\p{Cntrl}+", " ").strip()))
                .thenComposeAsync(applied -> CompletableFuture.allOf(changes.stream()
                        .filter(change -> applied)
                        .map(change -> commands.change(change, "a runjob hook"))
                        .toArray(CompletableFuture<?>[]::new)));
    }

    private CompletableFuture<Boolean> settle(JobCommand.SettleStart verdict) {
        return commands.ask(Address.job(verdict.job().number()), verdict).thenApply(answer -> {
            if (answer.code() != PbsError.BAD_STATE.code()) {
                answer.orThrow();
            }
            return answer.code() == 0;
        });
    }
}
