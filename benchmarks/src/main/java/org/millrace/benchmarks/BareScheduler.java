package org.millrace.benchmarks;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.job.JobId;
import org.millrace.model.request.Request;
import org.millrace.model.request.RequestDefaults;
import org.millrace.model.request.Requests;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.owner.MemoryShard;
import org.millrace.owner.Outcome;
import org.millrace.scheduler.SchedulerOwner;
import org.millrace.scheduler.state.SchedulerState;
import org.millrace.schemas.admission.Tally;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.envelope.CommandRecord;
import org.millrace.schemas.envelope.CommonCommand;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.scheduler.Candidate;
import org.millrace.schemas.scheduler.SchedulerCommand;
import org.millrace.schemas.suspension.SuspensionCommand;
import org.millrace.schemas.suspension.Victim;

/** One scheduler on the heap, with 2,500 nodes of four CPUs. Its clock moves a millisecond with each command. */
final class BareScheduler {
    static final int NODES = 2_500;
    static final int CPUS = 4 * NODES;

    private static final ShardId SHARD = ShardId.scheduler(Address.DEFAULT_PARTITION);
    private static final Tally.Holder HOLDER = new Tally.Holder("workq", "alice", "staff", "apollo");
    private static final int WALLTIMES = 24;

    private final MemoryShard<SchedulerState> shard = new MemoryShard<>(new SchedulerOwner(), SHARD, Layout.DEFAULT);
    private final Deque<Long> running = new ArrayDeque<>();
    private final List<Victim> victims = new ArrayList<>();
    private List<List<Request>> kindsOfJob = kindsOfJob(1);
    private Instant now = Instant.EPOCH;
    private long jobs;

    BareScheduler() {
        this(0, 0);
    }

    /** With so many provisioning resources, of which each node lists some. */
    BareScheduler(int provisioningResources, int onEachNode) {
        List<ConfigObject> objects = List.of(
                object(ObjectKind.SERVER, "head", Map.of("scheduling", "True")),
                object(ObjectKind.QUEUE, "workq", Map.of("queue_type", "Execution", "started", "True")));
        send(new CommonCommand.Configure(objects, List.of()));
        SortedMap<String, String> size =
                new TreeMap<>(Map.of("resources_available.ncpus", "4", "resources_available.mem", "8gb"));
        for (int resource = 0; resource < provisioningResources; resource++) {
            String name = "mode" + resource;
            Map<String, String> definition = Map.of("type", "string_array", "flag", "h", "provision", "True");
            send(new CommonCommand.Configure(List.of(object(ObjectKind.RESOURCE, name, definition)), List.of()));
            if (resource < onEachNode) {
                size.putAll(Map.of(
                        "resources_available." + name, "on,off", "current_" + name, "on", "provision_enable", "True"));
            }
        }
        for (int number = 1; number <= NODES; number++) {
            String name = "n" + number;
            send(new SchedulerCommand.UpdateNode(new Node(name, number, name, size, true, false, "spool", false)));
        }
    }

    void setBackfill(boolean on) {
        configure(ObjectKind.SCHED, "default", Map.of("strict_ordering", on ? "True" : "False"));
    }

    void configure(ObjectKind kind, String name, Map<String, String> attributes) {
        send(new CommonCommand.Configure(List.of(object(kind, name, attributes)), List.of()));
    }

    /** From now on each job has so many, all but the last with more memory than a node has. */
    void setAlternatives(int count) {
        kindsOfJob = kindsOfJob(count);
    }

    /** Offers jobs of one CPU, with two sizes of memory and walltimes of up to a day. */
    void submit(int count) {
        for (int job = 0; job < count; job++) {
            jobs++;
            List<Request> requests = kindsOfJob.get((int) (jobs % kindsOfJob.size()));
            send(new SchedulerCommand.Offer(new Candidate(JobId.of(jobs), 1, HOLDER, jobs, 0, now, requests), 1));
        }
    }

    JobId submitTo(String queue, String select) {
        jobs++;
        Request request = Requests.build(
                new TreeMap<>(Map.of("select", select)), RequestDefaults.initial(), ResourceCatalog.BUILT_IN);
        Tally.Holder holder = new Tally.Holder(queue, "bob", "staff", "apollo");
        send(new SchedulerCommand.Offer(new Candidate(JobId.of(jobs), 1, holder, jobs, 0, now, List.of(request)), 1));
        return JobId.of(jobs);
    }

    /** Ends the running jobs in a random order, and offers a new one after each. */
    void replaceAll(Random random) {
        List<Long> old = new ArrayList<>(running);
        Collections.shuffle(old, random);
        running.clear();
        for (long allocation : old) {
            send(new SchedulerCommand.Free(List.of(allocation)));
            submit(1);
        }
    }

    /** Those that it has asked to preempt since the last call. */
    List<Victim> takeVictims() {
        List<Victim> taken = List.copyOf(victims);
        victims.clear();
        return taken;
    }

    void endNewest() {
        send(new SchedulerCommand.Free(List.of(running.removeLast())));
    }

    void endOldest() {
        send(new SchedulerCommand.Free(List.of(running.remove())));
    }

    /** Stops a benchmark that has not done the work that it claims to measure. */
    void requireFull() {
        if (running.size() != CPUS) {
            throw new IllegalStateException(running.size() + " jobs are running, not " + CPUS);
        }
    }

    void send(Command command) {
        now = now.plusMillis(1);
        handle(command);
        if (shard.nextDeadline().filter(due -> !due.isAfter(now)).isPresent()) {
            handle(new CommonCommand.Tick());
        }
    }

    private void handle(Command command) {
        Outcome outcome = shard.handle(new CommandRecord(null, true, command), now);
        for (Outcome.Message message : outcome.messages()) {
            if (message.record().command() instanceof JobCommand.Start start) {
                start.allocations().forEach(allocation -> running.add(allocation.id()));
            } else if (message.record().command() instanceof SuspensionCommand.Preempt preempt) {
                victims.addAll(preempt.victims());
            } else if (message.to().equals(SHARD)) {
                handle(message.record().command());
            }
        }
    }

    private static List<List<Request>> kindsOfJob(int alternatives) {
        return IntStream.range(0, 2 * WALLTIMES)
                .mapToObj(kind -> IntStream.rangeClosed(1, alternatives)
                        .map(number -> number < alternatives ? 8 + number : 1 + kind / WALLTIMES)
                        .mapToObj(gigabytes -> request(gigabytes, 1 + kind % WALLTIMES))
                        .toList())
                .toList();
    }

    private static Request request(int gigabytes, int hours) {
        Map<String, String> resources =
                Map.of("select", "1:ncpus=1:mem=" + gigabytes + "gb", "walltime", hours + ":00:00");
        return Requests.build(new TreeMap<>(resources), RequestDefaults.initial(), ResourceCatalog.BUILT_IN);
    }

    private static ConfigObject object(ObjectKind kind, String name, Map<String, String> attributes) {
        return new ConfigObject(kind, name, 0, new TreeMap<>(attributes));
    }
}
