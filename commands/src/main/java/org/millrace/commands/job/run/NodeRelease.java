package org.millrace.commands.job.run;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.millrace.commands.job.step.Access;
import org.millrace.commands.job.step.JobStep;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.Spelling;
import org.millrace.model.request.Chunk;
import org.millrace.model.request.Request;
import org.millrace.model.request.Term;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;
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
        Job job = Access.single(jobs, command.job());
        if (job.phase() != Phase.RUNNING) {
            throw PbsError.BAD_STATE.exception();
        }
        Allocation held = job.run().orElseThrow().allocation();
        Set<String> leaving = leaving(held, command.vnodes());
        if (leaving.isEmpty()) {
            return;
        }
        List<Chunk> asked = job.request().chunks().stream()
                .flatMap(chunk -> Collections.nCopies(chunk.count(), new Chunk(1, chunk.terms())).stream())
                .toList();
        List<Slot> keptSlots = new ArrayList<>();
        List<Chunk> keptChunks = new ArrayList<>();
        ResourceCatalog catalog = jobs.config().resources();
        for (List<Slot> all : held.chunks()) {
            List<Slot> kept =
                    all.stream().filter(slot -> !leaving.contains(slot.vnode())).toList();
            if (!kept.isEmpty()) {
                kept.forEach(slot -> keptSlots.add(inChunk(slot, keptChunks.size())));
                // With qrun -H a job may hold other chunks than it asked for.
                boolean asAsked = kept.size() == all.size() && all.get(0).chunk() < asked.size();
                keptChunks.add(asAsked ? asked.get(all.get(0).chunk()) : chunkOf(held, kept, catalog));
            }
        }
        Allocation kept = new Allocation(
                held.partition(), held.id(), held.request(), held.spool(), held.shares(), List.copyOf(keptSlots));
        Request request = shrunk(job.request(), merged(keptChunks), catalog);
        jobs.emit(new JobEvent.NodesReleased(job.id(), kept, request));
        jobs.step()
                .send(
                        Address.scheduler(held.partition()),
                        new SchedulerCommand.Shrink(kept, request.consumed(catalog)));
    }

    private static Set<String> leaving(Allocation held, List<String> named) {
        Map<Boolean, Set<String>> onFirstHost = held.slots().stream()
                .collect(Collectors.partitioningBy(
                        slot -> slot.host().equals(held.firstHost()),
                        Collectors.mapping(Slot::vnode, Collectors.toSet())));
        Set<String> others = requireNonNull(onFirstHost.get(false));
        for (String vnode : named) {
            if (requireNonNull(onFirstHost.get(true)).contains(vnode)) {
                throw PbsError.INVALID_REQUEST.saying(
                        "Can't free '" + vnode + "' since it's on a primary execution host");
            }
            if (!others.contains(vnode)) {
                throw PbsError.INVALID_REQUEST
                        .saying("node(s) requested to be released not part of the job: " + vnode)
                        .advising(Spelling.suggestion(vnode, others));
            }
        }
        return named.isEmpty() ? others : Set.copyOf(named);
    }

    private static Slot inChunk(Slot slot, int chunk) {
        return new Slot(slot.vnode(), slot.otherHost(), chunk, slot.share(), slot.position(), slot.gpus());
    }

    /** The chunk that asks for just what these slots hold. */
    private static Chunk chunkOf(Allocation held, List<Slot> slots, ResourceCatalog catalog) {
        List<Term> terms = slots.stream()
                .flatMap(slot -> held.amounts(slot).stream())
                .map(Allocation.Amount::resource)
                .distinct()
                .flatMap(name -> catalog.find(name).stream())
                .map(resource -> new Term(resource.name(), resource.type().format(held.total(resource.name(), slots))))
                .toList();
        return new Chunk(1, terms);
    }

    private static List<Chunk> merged(List<Chunk> singles) {
        Deque<Chunk> merged = new ArrayDeque<>();
        for (Chunk chunk : singles) {
            boolean repeats = !merged.isEmpty() && merged.getLast().terms().equals(chunk.terms());
            merged.addLast(repeats ? new Chunk(merged.removeLast().count() + 1, chunk.terms()) : chunk);
        }
        return List.copyOf(merged);
    }

    private static Request shrunk(Request request, List<Chunk> chunks, ResourceCatalog catalog) {
        SortedMap<String, String> resources = new TreeMap<>(request.resources());
        request.chunks().stream()
                .flatMap(chunk -> chunk.terms().stream())
                .map(Term::resource)
                .distinct()
                .filter(name -> resources.containsKey(name))
                .flatMap(name -> catalog.find(name).stream())
                .filter(resource -> resource.type().isNumeric())
                .filter(resource -> resource.isConsumable() || resource.name().equals("mpiprocs"))
                .forEach(resource ->
                        resources.put(resource.name(), resource.type().format(total(resource, chunks))));
        resources.put(
                "nodect",
                Integer.toString(chunks.stream().mapToInt(Chunk::count).sum()));
        resources.put("select", chunks.stream().map(NodeRelease::describe).collect(Collectors.joining("+")));
        return new Request(request.asked(), resources, chunks, request.place());
    }

    private static long total(ResourceDef resource, List<Chunk> chunks) {
        return chunks.stream()
                .mapToLong(chunk -> chunk.count()
                        * chunk.value(resource.name())
                                .map(resource.type()::amount)
                                .orElse(0L))
                .sum();
    }

    private static String describe(Chunk chunk) {
        return chunk.terms().stream()
                .map(term -> ":" + term.resource() + "=" + term.value())
                .collect(Collectors.joining("", Integer.toString(chunk.count()), ""));
    }
}
