package org.millrace.agent.run;

import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.millrace.agent.spool.RunFiles;
import org.millrace.agent.spool.RunRecord;
import org.millrace.agent.spool.RunRecord.Breach;
import org.millrace.agent.spool.Words;
import org.millrace.agent.usage.Strays;
import org.millrace.agent.usage.TreeUsage;
import org.millrace.model.resource.Size;
import org.millrace.schemas.run.ListedRun;
import org.millrace.schemas.run.ListedRun.Goal;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The agent's dealings with one run's shepherd: what it asks of the spawner, and the orders that it gives. Only the loop calls it. */
final class Shepherd {
    private static final Logger LOG = LoggerFactory.getLogger(Shepherd.class);

    private final Host host;
    private final RunFiles files;
    private long pid;
    private String ordersGiven = "";
    private boolean overLimit;
    private boolean awaitingSpawner;

    Shepherd(Host host, RunFiles files) {
        this.host = host;
        this.files = files;
    }

    /** 0 until the record has told of it. */
    long pid() {
        return pid;
    }

    void learn(RunRecord record) {
        pid = record.shepherdPid();
        overLimit |= record.breach().isPresent();
    }

    /** @param orders those in the plan, less the processors */
    void start(Words orders) throws IOException {
        ordersGiven = withCpus(orders).toString();
        awaitingSpawner = true;
        host.spawner().get().run(files);
    }

    /** Has the run's files dealt with, as its finish orders say. */
    void finish() throws IOException {
        awaitingSpawner = true;
        host.spawner().get().finish(files);
    }

    /** Meanwhile, whatever the spawner says is about an earlier time. */
    boolean isAwaitingSpawner() {
        return awaitingSpawner;
    }

    void stopAwaitingSpawner() {
        awaitingSpawner = false;
    }

    /** Has it read its orders and tasks, and the spawner say whether it lives. */
    void wake() throws IOException {
        // A shepherd that has not written its pid by now has yet to read its orders.
        host.spawner().get().look(files, files.readRecord().shepherdPid());
    }

    /** Has the spawner say whether it lives. */
    void lookFor() throws IOException {
        host.spawner().get().look(files, 0);
    }

    /** The next orders will be to end the run. */
    void noteBreach(Breach breach) throws IOException {
        overLimit = true;
        files.appendToRecord(RunRecord.EXCEEDED, breach.exitStatus() + " " + breach.text());
    }

    boolean isOverLimit() {
        return overLimit;
    }

    void holdToLimits(ListedRun listed, TreeUsage usage) throws IOException {
        if (overLimit || listed.goal() != Goal.RUNNING) {
            return;
        }
        host.cgroups().limit(files.name(), listed.limits());
        Optional<Breach> breach = usage.breach(listed.limits());
        if (breach.isPresent()) {
            noteBreach(breach.get());
            giveOrders(listed);
        }
    }

    /** @param listed null if the list does not have the run */
    void giveOrders(@Nullable ListedRun listed) throws IOException {
        if (listed != null && listed.stop() == null && host.cpus().resume(files.name())) {
            Workers.attempt(
                    () -> host.cgroups().confine(files.name(), host.cpus().of(files.name())));
        }
        Words orders = withCpus(listed == null ? Orders.forUnlistedRun() : Orders.of(listed, overLimit));
        if (orders.toString().equals(ordersGiven)) {
            return;
        }
        try {
            files.writeOrders(orders);
            wake();
        } catch (IOException e) {
            if (!orders.has("end") || pid == 0) {
                throw e;
            }
            // The job may be what has filled the disk.
            LOG.warn("Run {} is ended by a signal, as its orders cannot be written: {}", files.name(), e.toString());
            host.spawner().get().end(files, pid);
        }
        ordersGiven = orders.toString();
    }

    /** Once it has ended: kills what a killed one left behind, and notes if the kernel held the run to its memory. */
    void clearUp(RunRecord record) throws IOException {
        if (record.end().isEmpty() && record.failure().isEmpty()) {
            Strays.kill(files.nodeFile());
        }
        Optional<Long> limit = host.cgroups().exceededLimit(files.name());
        if (limit.isPresent()) {
            files.appendToRecord(RunRecord.OUT_OF_MEMORY, "mem exceeded limit " + Size.inKilobytes(limit.get()));
        }
    }

    private Words withCpus(Words orders) {
        return orders.addEach("cpu", host.cpus().of(files.name()));
    }
}
