package org.millrace.tools.simulate.engine;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.millrace.model.access.Identity;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.order.DynamicResource;
import org.millrace.model.partition.Partitions;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.node.NodeCommand;
import org.millrace.schemas.provision.ProvisionEvent;
import org.millrace.schemas.run.HostReport;
import org.millrace.tools.simulate.workload.Selects;
import org.millrace.tools.simulate.workload.TracedJob;
import org.millrace.tools.simulate.workload.Workload;

/** Replays a workload under one policy, through the real admission, job shard and schedulers. */
public final class Simulation {
    /** With nothing running or still to come, jobs are given up after so long. A monthly window opens meanwhile. */
    private static final Duration PATIENCE = Duration.ofDays(35);

    private final Workload workload;
    private final Policy policy;
    private final VirtualCluster cluster;
    private final Machine machine;
    private final long cpus;
    private final VirtualAgents agents;
    private final VirtualProvisioner provisioner;
    private final SortedMap<String, Integer> unserved = new TreeMap<>();
    private final Deque<TracedJob> coming;
    private int tooLarge;

    /**
     * Sets the cluster up, and fails if a directive does.
     *
     * @param workload has at least one job
     * @param poolCpus 0 unless the machine is to be one pool of so many CPUs
     */
    public Simulation(Workload workload, Directives configuration, Policy policy, long poolCpus) {
        this.workload = workload;
        this.policy = policy;
        coming = new ArrayDeque<>(workload.jobs());
        cluster = new VirtualCluster(coming.element().submitted());
        Administration administration = new Administration(cluster, workload.zone());
        administration.apply(configuration);
        machine = Machine.build(administration, workload, poolCpus);
        addMissingQueues(administration);
        policy.applyTo(administration, cluster.config());
        standInForTheOutside(administration);
        // Nothing reads finished jobs here, and keeping them costs time and heap.
        administration.set(ObjectKind.SERVER, "", Map.of("job_history_enable", "False"));
        cpus = administration.nodes().stream().mapToLong(Simulation::cpusOf).sum();
        agents = new VirtualAgents(cluster, this::giveUp);
        provisioner = new VirtualProvisioner(cluster);
        cluster.listen((shard, record) -> {
            if (record.event() instanceof JobEvent.OfJob event) {
                agents.follow(event);
            } else if (record.event() instanceof ProvisionEvent event) {
                provisioner.follow(event);
            }
        });
    }

    /** @param progress is told again and again how many jobs are over */
    public History run(IntConsumer progress) {
        Instant lastWork = cluster.now();
        while (!coming.isEmpty() || !agents.unfinished().isEmpty()) {
            Optional<Instant> work = earliest(
                    Optional.ofNullable(coming.peek()).map(TracedJob::submitted),
                    earliest(agents.nextEnd(), provisioner.nextEnd()));
            Optional<Instant> deadline = cluster.nextDeadline();
            Instant limit = work.orElse(lastWork.plus(PATIENCE));
            Optional<Instant> next = earliest(work, deadline.filter(due -> !due.isAfter(limit)));
            if (next.isEmpty()) {
                break;
            }
            cluster.moveTo(Collections.max(List.of(cluster.now(), next.get())));
            lastWork = work.isPresent() ? cluster.now() : lastWork;
            doWhatIsDue(deadline);
            progress.accept(
                    workload.jobs().size() - coming.size() - agents.unfinished().size());
        }
        agents.unfinished()
                .forEach(job -> giveUp("never started" + reasonOf(cluster.jobs().get(job))));
        return new History(
                policy.name(), cpus, agents.served(), agents.stretches(), workload.skipped() + tooLarge, unserved);
    }

    /** The order within a moment is the one that published results for SWF traces assume. */
    private void doWhatIsDue(Optional<Instant> deadline) {
        agents.endThoseAtWalltime();
        if (deadline.filter(due -> !due.isAfter(cluster.now())).isPresent()) {
            cluster.meetDeadlines();
        }
        provisioner.endThoseDue();
        while (!coming.isEmpty() && !coming.element().submitted().isAfter(cluster.now())) {
            submit(coming.remove());
        }
        agents.endTheRest();
    }

    private void submit(TracedJob job) {
        if (job.requests().stream()
                .allMatch(request ->
                        Selects.cpus(request.getOrDefault("select", "")).orElse(0) > cpus)) {
            tooLarge++;
            return;
        }
        Config config = cluster.config();
        SortedMap<String, String> attributes = new TreeMap<>(job.attributes());
        boolean routed = config.queue(job.submitQueue())
                .filter(ConfigObject::isRoutingQueue)
                .isPresent();
        attributes.put("queue", routed ? job.submitQueue() : job.queue());
        attributes.computeIfPresent(
                Partitions.ATTRIBUTE,
                (name, partition) -> config.queue(job.queue())
                        .filter(queue -> queue.list("allowed_partitions").contains(partition))
                        .map(queue -> partition)
                        .orElse(null));
        List<SortedMap<String, String>> requests = job.requests().stream()
                .map(request -> machine.fit(request, config.resources()))
                .toList();
        Identity owner = job.owner().user().equals("root") ? VirtualCluster.ROOT : job.owner();
        agents.expect(job);
        Answer answer = cluster.ask(
                owner,
                Address.ADMISSION,
                new AdmissionCommand.Submit(attributes, requests, "/", owner.user() + "/none"));
        if (answer.code() != 0) {
            giveUp("refused: " + answer.text());
        }
    }

    private void addMissingQueues(Administration administration) {
        workload.jobs().stream()
                .map(TracedJob::queue)
                .distinct()
                .filter(queue ->
                        !queue.isEmpty() && cluster.config().queue(queue).isEmpty())
                .forEach(queue -> administration.makeUp(
                        ObjectKind.QUEUE,
                        queue,
                        Map.of("queue_type", "Execution", "enabled", "True", "started", "True")));
    }

    /** Agents and the provision hook are played. What a site's scripts would count cannot be, so it stops no job. */
    private void standInForTheOutside(Administration administration) {
        administration.makeUp(ObjectKind.HOOK, "simulated", VirtualProvisioner.HOOK);
        Stream.of(ObjectKind.SCHED, ObjectKind.POLICY)
                .flatMap(kind -> cluster.config().all(kind).stream())
                .filter(object -> object.text(DynamicResource.SETTING).isPresent())
                .toList()
                .forEach(object ->
                        administration.set(object.kind(), object.name(), Map.of(DynamicResource.SETTING, "")));
        for (Node node : administration.nodes()) {
            HostReport report = new HostReport(node.host(), "first", VirtualAgents.SPOOL, 1, new TreeMap<>());
            cluster.post(Address.node(node.name()), new NodeCommand.AgentHeard(node.name(), report, false));
        }
        cluster.settle();
    }

    private String reasonOf(Job job) {
        return Optional.ofNullable(job.terms().partition())
                .flatMap(partition -> cluster.scheduler(partition).comment(job.id()))
                .map(comment -> ": " + comment.replaceFirst("^[^:]*: ", "").replaceFirst(" \\(R: .*", ""))
                .orElse("");
    }

    private void giveUp(String reason) {
        unserved.merge(reason, 1, Integer::sum);
    }

    private static long cpusOf(Node node) {
        return Long.parseLong(node.attributes().getOrDefault("resources_available.ncpus", "0"));
    }

    private static Optional<Instant> earliest(Optional<Instant> one, Optional<Instant> other) {
        return Stream.concat(one.stream(), other.stream()).min(Comparator.naturalOrder());
    }
}
