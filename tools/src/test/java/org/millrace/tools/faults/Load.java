package org.millrace.tools.faults;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Submission;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.tools.faults.check.History.Outcome;
import org.millrace.tools.faults.check.History.Request;
import org.millrace.tools.faults.check.History.Verb;
import org.millrace.tools.faults.site.Site;

/** Users who submit at a steady rate, however the cluster is doing, and note what they are told. */
final class Load {
    private static final Duration USUAL_PATIENCE = Duration.ofSeconds(60);
    private static final int CLIENTS = 3;
    private static final int JOBS_PER_CLIENT = 40;
    private static final int MOST_UNANSWERED = 150;
    private static final Set<PbsError> NO_ANSWER =
            Set.of(PbsError.OUTCOME_UNKNOWN, PbsError.NO_SERVER, PbsError.UNAVAILABLE);

    private final Site site;
    private final Journal journal;
    private final Random random;
    private final List<Ifl> clients = new ArrayList<>();
    private final Semaphore room = new Semaphore(MOST_UNANSWERED);
    private final Queue<Request> requests = new ConcurrentLinkedQueue<>();
    private final List<String> acknowledged = new ArrayList<>();
    private volatile Instant lastAcknowledged = Instant.EPOCH;

    Load(Site site, Journal journal, long seed) {
        this.site = site;
        this.journal = journal;
        random = new Random(seed);
        for (int client = 0; client < CLIENTS; client++) {
            clients.add(connect());
        }
    }

    private Ifl connect() {
        return site.connect(site.hosts(Site.Role.SERVER), USUAL_PATIENCE);
    }

    /** A client stays with a server that works, so old ones would gather where no fault meets their requests. */
    private Ifl clientFor(int job) {
        if (job % JOBS_PER_CLIENT == JOBS_PER_CLIENT - 1) {
            Ifl retired = clients.remove(0);
            clients.add(connect());
            CompletableFuture.delayedExecutor(3 * USUAL_PATIENCE.toSeconds(), TimeUnit.SECONDS)
                    .execute(retired::close);
        }
        return clients.get(job % CLIENTS);
    }

    /** Returns once it is enough, and every request has its outcome. */
    void submit(int jobsPerSecond, BooleanSupplier enough) throws InterruptedException {
        lastAcknowledged = Instant.now();
        for (int count = 0; !enough.getAsBoolean(); count++) {
            Thread.sleep(1000 / jobsPerSecond);
            room.acquire();
            var unused = submitOne("job-" + count, clientFor(count)).whenComplete((done, failure) -> room.release());
        }
        room.acquire(MOST_UNANSWERED);
        room.release(MOST_UNANSWERED);
    }

    /** One job in ten is submitted held, and then released or deleted. */
    private CompletableFuture<?> submitOne(String name, Ifl client) {
        double seconds = random.nextInt(50) == 0 ? 15 : random.nextDouble();
        Submission job = Submission.ofScript(journal.script(seconds, random.nextInt(4)))
                .withAttribute("Job_Name", name)
                .withAttribute("Join_Path", "oe")
                .withVariable("PBS_O_WORKDIR", site.shared().toString())
                .withResource("select", "1:ncpus=" + random.nextInt(1, 3));
        if (random.nextInt(10) > 0) {
            return send(client, Verb.SUBMIT, name, null, new Call.SubmitJob(job));
        }
        boolean deletes = random.nextInt(3) == 0;
        return send(client, Verb.SUBMIT_HELD, name, null, new Call.SubmitJob(job.withAttribute("Hold_Types", "u")))
                .thenCompose(id -> deletes
                        ? send(client, Verb.DELETE, name, id, new Call.DeleteJob(id, false, false))
                        : send(client, Verb.RELEASE, name, id, new Call.ReleaseJob(id, "u")));
    }

    /** @param job null for a submission */
    private CompletableFuture<String> send(Ifl client, Verb verb, String name, @Nullable String job, Call call) {
        long began = System.currentTimeMillis();
        return client.callAsync(call).whenComplete((answer, failure) -> {
            long ended = System.currentTimeMillis();
            String id = job == null ? answer : job;
            Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
            long number = id == null ? -1 : numberOf(id);
            requests.add(new Request(verb, name, number, began, ended, outcomeOf(cause), Objects.toString(cause, "")));
            if (job == null && failure == null) {
                lastAcknowledged = Instant.now();
                synchronized (acknowledged) {
                    acknowledged.add(id);
                }
            }
        });
    }

    private static Outcome outcomeOf(@Nullable Throwable failure) {
        if (failure == null) {
            return Outcome.ACKNOWLEDGED;
        }
        return failure instanceof PbsException told && told.error() == PbsError.OUTCOME_UNKNOWN
                ? Outcome.UNKNOWN
                : Outcome.REFUSED;
    }

    static boolean isOutage(PbsException failure) {
        return NO_ANSWER.contains(failure.error());
    }

    static long numberOf(String job) {
        return Long.parseLong(job.substring(0, job.indexOf('.')));
    }

    /** Releases the jobs that an unanswered request has left held. Returns how many jobs are unfinished. */
    int tidyUp() {
        Ifl client = clients.get(0);
        List<Status> jobs = client.query(Query.all(ObjectKind.JOB).showing(List.of("Job_Name", "Hold_Types")))
                .orThrow();
        for (Status job : jobs) {
            if (job.get("Hold_Types").orElse("").contains("u")) {
                Call release = new Call.ReleaseJob(job.name(), "u");
                send(client, Verb.RELEASE, job.get("Job_Name").orElseThrow(), job.name(), release)
                        .exceptionally(noted -> "")
                        .join();
            }
        }
        return jobs.size();
    }

    Duration timeSinceAcknowledgement() {
        return Duration.between(lastAcknowledged, Instant.now());
    }

    int acknowledgedJobs() {
        synchronized (acknowledged) {
            return acknowledged.size();
        }
    }

    List<String> newestJobs(int count) {
        synchronized (acknowledged) {
            return List.copyOf(acknowledged.subList(Math.max(0, acknowledged.size() - count), acknowledged.size()));
        }
    }

    List<Request> requests() {
        return List.copyOf(requests);
    }
}
