package org.millrace.commands.job.run;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.millrace.commands.job.step.Access;
import org.millrace.commands.job.step.JobStep;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.Spelling;
import org.millrace.model.job.JobRef;
import org.millrace.model.request.Request;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.Phase;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.Allocation.Slot;
import org.millrace.schemas.scheduler.SchedulerCommand;

/** {@code pbs_release_nodes}: a running job gives back vnodes, and its request shrinks to what it keeps. */
public final class NodeRelease {
    private NodeRelease() {}

    public static void release(JobStep jobs, JobCommand.ReleaseNodes command) {
        Job job = running(jobs, command.job());
        giveBack(jobs, job, leaving(job.run().orElseThrow().allocation(), command.vnodes()));
    }

    public static void keep(JobStep jobs, JobCommand.KeepNodes command) {
        Job job = running(jobs, command.job());
        Allocation held = job.run().orElseThrow().allocation();
        Set<String> leaving = new TreeSet<>(leaving(held, List.of()));
        leaving.removeAll(new KeptVnodes(job.request(), held, jobs.config().resources()).describedBy(command.keep()));
        giveBack(jobs, job, leaving);
    }

    private static Job running(JobStep jobs, JobRef ref) {
        Job job = Access.single(jobs, ref);
        if (job.phase() != Phase.RUNNING) {
            throw PbsError.BAD_STATE.exception();
        }
        return job;
    }

    private static void giveBack(JobStep jobs, Job job, Set<String> leaving) {
        Allocation held = job.run().orElseThrow().allocation();
        if (leaving.isEmpty()) {
            return;
        }
        ResourceCatalog catalog = jobs.config().resources();
        ShrunkRequest shrunk = new ShrunkRequest(job.request(), held, catalog);
        List<Slot> keptSlots = new ArrayList<>();
        for (List<Slot> chunk : held.chunks()) {
            List<Slot> staying = chunk.stream()
                    .filter(slot -> !leaving.contains(slot.vnode()))
                    .toList();
            if (!staying.isEmpty()) {
                int number = shrunk.keep(staying);
                staying.forEach(slot -> keptSlots.add(inChunk(slot, number)));
            }
        }
        Allocation kept = new Allocation(
                held.partition(), held.id(), held.request(), held.spool(), held.shares(), List.copyOf(keptSlots));
        Request request = shrunk.build();
        jobs.emit(new JobEvent.NodesReleased(job.id(), kept, request));
        jobs.step()
                .send(
                        Address.scheduler(held.partition()),
                        new SchedulerCommand.Shrink(kept, request.consumed(catalog)));
        Teams.settle(jobs, job.id());
    }

    private static Set<String> leaving(Allocation held, List<String> named) {
        Map<Boolean, Set<String>> onFirstHost = held.slots().stream()
                .collect(Collectors.partitioningBy(
                        slot -> slot.host().equals(held.firstHost()),
                        Collectors.mapping(Slot::vnode, Collectors.toSet())));
        Set<String> others = requireNonNull(onFirstHost.get(false));
        Map<String, Set<String>> byHost = held.slots().stream()
                .collect(Collectors.groupingBy(Slot::host, Collectors.mapping(Slot::vnode, Collectors.toSet())));
        Set<String> chosen = new TreeSet<>();
        for (String vnode : named) {
            if (vnode.equals(held.firstHost())
                    || requireNonNull(onFirstHost.get(true)).contains(vnode)) {
                throw PbsError.INVALID_REQUEST.saying(
                        "Can't free '" + vnode + "' since it's on a primary execution host");
            }
            Set<String> meant = others.contains(vnode) ? Set.of(vnode) : byHost.getOrDefault(vnode, Set.of());
            if (meant.isEmpty()) {
                throw PbsError.INVALID_REQUEST
                        .saying("node(s) requested to be released not part of the job: " + vnode)
                        .advising(Spelling.suggestion(vnode, others));
            }
            chosen.addAll(meant);
        }
        return named.isEmpty() ? others : chosen;
    }

    private static Slot inChunk(Slot slot, int chunk) {
        return new Slot(slot.vnode(), slot.otherHost(), chunk, slot.share(), slot.position(), slot.gpus());
    }
}
