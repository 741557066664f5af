package org.millrace.agent.launch;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.millrace.model.request.Chunk;
import org.millrace.schemas.run.Launch;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.Allocation.Slot;

/** A run's chunks, as its processes on one host are told about them. */
final class Placement {
    private static final int MOST_RANKS = 4_000_000;

    private final String host;
    private final Allocation allocation;
    private final List<List<Slot>> placed;
    private final List<Chunk> asked = new ArrayList<>();

    Placement(Launch launch, String host) {
        this.host = host;
        allocation = launch.allocation();
        placed = allocation.chunks();
        launch.request().chunks().forEach(chunk -> asked.addAll(Collections.nCopies(chunk.count(), chunk)));
    }

    /** A host that has been released since it was listed has none. */
    boolean hasChunksHere() {
        return !slotsHere().isEmpty();
    }

    long cpusHere() {
        return allocation.total("ncpus", slotsHere());
    }

    private List<Slot> slotsHere() {
        return allocation.slots().stream()
                .filter(slot -> slot.host().equals(host))
                .toList();
    }

    private List<Slot> firstChunkHere() {
        return placed.stream()
                .filter(chunk -> chunk.get(0).host().equals(host))
                .findFirst()
                .orElseThrow();
    }

    /** A line for each MPI rank. */
    String nodeFile() throws StartRefused {
        StringBuilder lines = new StringBuilder();
        long total = 0;
        for (List<Slot> chunk : placed) {
            long ranks = asked(chunk, "mpiprocs").orElse(1L);
            if (ranks > MOST_RANKS - total) {
                throw new StartRefused("mpiprocs adds up to more than the limit of " + MOST_RANKS);
            }
            total += ranks;
            lines.append((chunk.get(0).host() + "\n").repeat((int) ranks));
        }
        return lines.toString();
    }

    long threads() {
        return Math.max(1, asked(firstChunkHere(), "ompthreads").orElseGet(this::firstChunkCpus));
    }

    long firstChunkCpus() {
        return allocation.total("ncpus", firstChunkHere());
    }

    long totalCpus() {
        return allocation.total("ncpus", allocation.slots());
    }

    long hostCount() {
        return allocation.slots().stream().map(Slot::host).distinct().count();
    }

    /** The device numbers on this host, with commas. */
    String gpus() {
        return slotsHere().stream()
                .flatMap(slot -> slot.gpus().stream())
                .distinct()
                .sorted()
                .map(String::valueOf)
                .collect(Collectors.joining(","));
    }

    /** A placement that a manager gave by hand may have more chunks than the request. */
    private Optional<Long> asked(List<Slot> chunk, String resource) {
        int index = chunk.get(0).chunk();
        return index < asked.size() ? asked.get(index).value(resource).map(Long::valueOf) : Optional.empty();
    }
}
