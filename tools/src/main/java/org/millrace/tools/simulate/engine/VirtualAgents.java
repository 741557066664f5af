package org.millrace.tools.simulate.engine;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.millrace.commands.job.shown.RunListing;
import org.millrace.model.job.JobId;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobEnd;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.run.ListedRun;
import org.millrace.schemas.run.RunEnd;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.Usage;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.suspension.SuspensionCommand;
import org.millrace.tools.simulate.workload.TracedJob;

/** Plays every node's agent: a run takes its traced time, stands still while suspended, and ends at its walltime. */
final class VirtualAgents {
    static final String SPOOL = "virtual";

    private static final int KILLED = 271;

    /** A job from its arrival to its end. */
    private static final class Life {
        final TracedJob traced;
        long firstStarted = -1;

        @Nullable
        Attempt attempt;

        Life(TracedJob traced) {
            this.traced = traced;
        }
    }

    /** One run of a job. */
    private static final class Attempt {
        final RunId id;
        final String user;
        final String host;
        final long cpus;
        final long length;
        final boolean fillsWalltime;
        long left;

        /** Null while it is not at work. */
        @Nullable
        End end;

        Attempt(ListedRun listed, Allocation allocation, TracedJob traced) {
            long wanted = traced.runSecondsWith(allocation.request());
            long walltime = listed.limits().getOrDefault("walltime", Long.MAX_VALUE);
            id = listed.id();
            user = traced.owner().user();
            host = allocation.firstHost();
            cpus = allocation.total("ncpus", allocation.slots());
            length = 1000 * Math.min(wanted, walltime);
            fillsWalltime = wanted >= walltime;
            left = length;
        }
    }

    private record End(long at, long order, Attempt attempt) {}

    private final VirtualCluster cluster;
    private final Map<JobId, Life> lives = new LinkedHashMap<>();
    private final NavigableSet<End> ends = new TreeSet<>(Comparator.comparingLong(End::at)
            .thenComparing(end -> !end.attempt().fillsWalltime)
            .thenComparingLong(End::order));
    private final List<History.Served> served = new ArrayList<>();
    private final List<History.Stretch> stretches = new ArrayList<>();
    private final Consumer<String> unserved;
    private @Nullable TracedJob arriving;
    private long starts;

    /** @param unserved is told why, for each job that ends before its work is done */
    VirtualAgents(VirtualCluster cluster, Consumer<String> unserved) {
        this.cluster = cluster;
        this.unserved = unserved;
    }

    /** The next job that is created is this one. */
    void expect(TracedJob job) {
        arriving = job;
    }

    void follow(JobEvent.OfJob event) {
        if (event instanceof JobEvent.Created) {
            lives.put(event.job(), new Life(requireNonNull(arriving)));
        } else if (event instanceof JobEvent.Finished finished) {
            conclude(requireNonNull(lives.remove(event.job())), finished.end());
        } else {
            cluster.jobs()
                    .find(event.job())
                    .ifPresent(job -> RunListing.of(job, cluster.config())
                            .ifPresent(listed -> converge(requireNonNull(lives.get(job.id())), job, listed)));
        }
    }

    Optional<Instant> nextEnd() {
        return ends.isEmpty()
                ? Optional.empty()
                : Optional.of(Instant.ofEpochMilli(ends.first().at()));
    }

    /** Ends, together, the runs that have used up their walltime. */
    void endThoseAtWalltime() {
        while (isOneDue() && ends.first().attempt().fillsWalltime) {
            report(ends.first().attempt(), 0);
        }
        cluster.settle();
    }

    /** Ends the other runs that are due, one by one, in the order that they started. */
    void endTheRest() {
        while (isOneDue()) {
            report(ends.first().attempt(), 0);
            cluster.settle();
        }
    }

    Set<JobId> unfinished() {
        return lives.keySet();
    }

    List<History.Served> served() {
        return served;
    }

    List<History.Stretch> stretches() {
        return stretches;
    }

    private boolean isOneDue() {
        return !ends.isEmpty() && ends.first().at() <= now();
    }

    private void converge(Life life, Job job, ListedRun listed) {
        Attempt attempt = life.attempt;
        if (attempt == null || !attempt.id.equals(listed.id())) {
            attempt = new Attempt(listed, job.run().orElseThrow().allocation(), life.traced);
            life.attempt = attempt;
            life.firstStarted = life.firstStarted < 0 ? now() : life.firstStarted;
        }
        ListedRun.Stop stop = listed.stop();
        if (listed.goal() != ListedRun.Goal.RUNNING) {
            report(attempt, KILLED);
        } else if (stop != null) {
            halt(attempt);
            if (!stop.confirmed()) {
                cluster.post(
                        Address.job(job.id().number()),
                        new SuspensionCommand.ConfirmStop(attempt.host, attempt.id, stop.number(), Usage.NONE));
            }
        } else if (attempt.end == null) {
            attempt.end = new End(now() + attempt.left, starts++, attempt);
            ends.add(attempt.end);
        }
    }

    private void halt(Attempt attempt) {
        End end = attempt.end;
        if (end != null) {
            stretches.add(new History.Stretch(attempt.user, attempt.cpus, end.at() - attempt.left, now()));
            attempt.left = end.at() - now();
            attempt.end = null;
            ends.remove(end);
        }
    }

    private void report(Attempt attempt, int exitStatus) {
        halt(attempt);
        RunEnd end = new RunEnd(attempt.id, RunEnd.Outcome.EXITED, exitStatus, cluster.now(), Usage.NONE, true, "");
        cluster.post(Address.job(attempt.id.job().number()), new JobCommand.EndRun(attempt.host, end));
    }

    private void conclude(Life life, JobEnd end) {
        Attempt last = life.attempt;
        if (last != null) {
            halt(last);
        }
        if (last == null || last.left > 0) {
            unserved.accept("deleted" + (end.note().isEmpty() ? " by preemption" : ": " + end.note()));
            return;
        }
        served.add(new History.Served(
                last.user, last.cpus, life.traced.submitted().toEpochMilli(), life.firstStarted, now(), last.length));
    }

    private long now() {
        return cluster.now().toEpochMilli();
    }
}
