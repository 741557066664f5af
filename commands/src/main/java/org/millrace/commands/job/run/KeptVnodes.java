package org.millrace.commands.job.run;

import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.millrace.model.error.PbsError;
import org.millrace.model.request.Chunk;
import org.millrace.model.request.Request;
import org.millrace.model.request.RequestDefaults;
import org.millrace.model.request.Requests;
import org.millrace.model.request.Term;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;
import org.millrace.model.resource.ValueType;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.Allocation.Slot;

/** Works out which vnodes beyond its first host a run keeps for {@code pbs_release_nodes -k}. */
final class KeptVnodes {
    private static final String SELECT = "select=";

    /** Each kind is compared with every chunk of the run. */
    private static final int MOST_KINDS = 100;

    private final Allocation held;
    private final ResourceCatalog catalog;
    private final List<Chunk> asked;
    private final List<List<Slot>> onOtherHosts;

    KeptVnodes(Request request, Allocation held, ResourceCatalog catalog) {
        this.held = held;
        this.catalog = catalog;
        asked = request.chunks().stream().flatMap(Chunk::repeated).toList();
        onOtherHosts = held.chunks().stream()
                .filter(chunk -> !chunk.get(0).host().equals(held.firstHost()))
                .toList();
    }

    Set<String> describedBy(String keep) {
        if (keep.matches("\\d{1,9}")) {
            return vnodesOf(onFirstHosts(Integer.parseInt(keep)));
        }
        if (keep.startsWith(SELECT)) {
            return vnodesOf(matching(keep.substring(SELECT.length())));
        }
        throw PbsError.INVALID_REQUEST
                .exception()
                .advising("give the number of other hosts to keep, or chunks such as select=2:ncpus=4");
    }

    private List<List<Slot>> onFirstHosts(int count) {
        Set<String> hosts = onOtherHosts.stream()
                .map(chunk -> chunk.get(0).host())
                .distinct()
                .limit(count)
                .collect(Collectors.toSet());
        if (hosts.size() < count) {
            throw PbsError.INVALID_REQUEST
                    .exception()
                    .advising("the job has only " + hosts.size() + " hosts besides its first");
        }
        return onOtherHosts.stream()
                .filter(chunk -> hosts.contains(chunk.get(0).host()))
                .toList();
    }

    /** The kind with the fewest matches chooses first, so that a looser one does not take what only it can use. */
    private List<List<Slot>> matching(String select) {
        // A chunk that does not name ncpus matches any number of them.
        RequestDefaults anyCpus = new RequestDefaults(new TreeMap<>(), new TreeMap<>(Map.of("ncpus", "0")));
        List<Chunk> kinds = Requests.build(new TreeMap<>(Map.of("select", select)), anyCpus, catalog)
                .chunks();
        if (kinds.size() > MOST_KINDS) {
            throw PbsError.TOO_LARGE.exception().advising("name at most " + MOST_KINDS + " kinds of chunk to keep");
        }
        List<Wanted> wanted = kinds.stream()
                .map(kind -> new Wanted(kind.count(), matchesOf(kind)))
                .sorted(Comparator.comparingInt(kind -> kind.matches().size()))
                .toList();
        Set<List<Slot>> kept = new LinkedHashSet<>();
        for (Wanted kind : wanted) {
            List<List<Slot>> taken = kind.matches().stream()
                    .filter(chunk -> !kept.contains(chunk))
                    .limit(kind.count())
                    .toList();
            if (taken.size() < kind.count()) {
                throw PbsError.INVALID_REQUEST
                        .exception()
                        .advising("beyond its first host the job has too few chunks that asked for this;"
                                + " see its select and exec_vnode");
            }
            kept.addAll(taken);
        }
        return List.copyOf(kept);
    }

    private record Wanted(int count, List<List<Slot>> matches) {}

    private List<List<Slot>> matchesOf(Chunk kind) {
        return onOtherHosts.stream()
                .filter(chunk -> kind.terms().stream().allMatch(term -> meets(chunk, term)))
                .toList();
    }

    private boolean meets(List<Slot> chunk, Term term) {
        String name = term.resource();
        ResourceDef resource = catalog.find(name).orElseThrow();
        int number = chunk.get(0).chunk();
        Optional<String> value = number < asked.size() ? asked.get(number).value(name) : Optional.empty();
        ValueType type = resource.type();
        if (term.compares()) {
            return number < asked.size() && asked.get(number).terms().contains(term);
        }
        if (name.equals("host")) {
            return chunk.get(0).host().equalsIgnoreCase(term.value());
        }
        if (name.equals("vnode")) {
            return chunk.stream().anyMatch(slot -> slot.vnode().equals(term.value()));
        }
        if (resource.isConsumedOnNodes()) {
            return held.total(name, chunk) >= type.amount(term.value());
        }
        return value.filter(had ->
                        type.isNumeric() ? type.amount(had) >= type.amount(term.value()) : had.equals(term.value()))
                .isPresent();
    }

    private static Set<String> vnodesOf(List<List<Slot>> chunks) {
        return chunks.stream().flatMap(List::stream).map(Slot::vnode).collect(Collectors.toSet());
    }
}
