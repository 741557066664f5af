package org.millrace.scheduler.placement;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.millrace.model.provision.AskedValues;
import org.millrace.model.request.Request;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.scheduler.ledger.Ledger;
import org.millrace.scheduler.memo.Memo;
import org.millrace.scheduler.provision.ChangePlan;
import org.millrace.scheduler.provision.ChangeRules;
import org.millrace.scheduler.supply.Capacity;
import org.millrace.scheduler.supply.Supply;
import org.millrace.scheduler.supply.Topology;
import org.millrace.scheduler.supply.Vacancy;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.Candidate;
import org.millrace.schemas.scheduler.WaitReason;

/** Finds vnodes for requests by filtering, ranking and picking. It holds for one layout of the vnodes. */
public final class Placer {

    /** How a request would fare on an idle cluster. One that would fail there is not tried on the real one. */
    private record Outlook(Demand demand, boolean findsVnodes, boolean canStart) {}

    private final Ledger ledger;
    private final ResourceCatalog catalog;
    private final long layoutVersion;
    private final Capacity capacity;
    private final Vacancy vacancy;
    private final Demands demands;
    private final SetChoice sets;
    private final ChangeRules changeRules;
    private final Memo<Demands.Source, Outlook> outlooks = new Memo<>(this::outlook);

    public Placer(Ledger ledger, ResourceCatalog catalog, Comparator<Node> rank) {
        this(ledger, catalog, rank, resource -> true, SetPolicy.DEFAULT, ChangeRules.withoutHooks(catalog));
    }

    /** @param isChecked whether a resource that a chunk asks for matters */
    public Placer(
            Ledger ledger,
            ResourceCatalog catalog,
            Comparator<Node> rank,
            Predicate<String> isChecked,
            SetPolicy setPolicy,
            ChangeRules changeRules) {
        this.changeRules = changeRules;
        this.ledger = ledger;
        this.catalog = catalog;
        layoutVersion = ledger.layoutVersion();
        capacity = new Capacity(new Topology(ledger.nodes(), rank), catalog);
        vacancy = new Vacancy(ledger, capacity);
        demands = new Demands(capacity, changeRules, isChecked);
        sets = new SetChoice(
                setPolicy, capacity, catalog, source -> outlooks.get(source).demand());
    }

    public boolean isOutOfDate() {
        return layoutVersion != ledger.layoutVersion();
    }

    public boolean hasFreeCpus() {
        return !vacancy().levels("ncpus").isExhausted();
    }

    /** The ledger's next allocation, if the request fits now. Nothing is set aside until that is recorded. */
    public Optional<Allocation> place(String partition, Candidate candidate, int request) {
        return pick(candidate.holder().queue(), candidate.requests().get(request), vacancy())
                .flatMap(picks ->
                        allocate(partition, request, candidate.requests().get(request), picks));
    }

    /** Vnodes for a request from a queue, out of what some time offers. */
    public Optional<List<Pick>> pick(String queue, Request request, Supply supply) {
        Demands.Source source = demands.sourceOf(queue, request);
        Outlook outlook = outlooks.get(source);
        return outlook.canStart() ? sets.pick(queue, source, outlook.demand(), supply) : Optional.empty();
    }

    public Capacity capacity() {
        return capacity;
    }

    /** The ledger's next allocation for these picks, whether or not they fit. Empty if it is too large to record. */
    public Optional<Allocation> allocate(String partition, int request, List<Pick> picks) {
        return Numbering.allocate(ledger, capacity, partition, request, picks);
    }

    /** The same for a job's request, with the changes that its vnodes need. */
    public Optional<Allocation> allocate(String partition, int index, Request request, List<Pick> picks) {
        Optional<Allocation> allocation = allocate(partition, index, picks);
        return asksForValues(request) ? allocation.map(changes(request, picks)::addedTo) : allocation;
    }

    /** Whether the request names a provisioning resource. */
    public boolean asksForValues(Request request) {
        return AskedValues.anyIn(request.chunks(), catalog);
    }

    public ChangePlan changes(Request request, List<Pick> picks) {
        return new ChangePlan(request.chunks(), picks, changeRules);
    }

    /** Empty unless the request would fit but for vnodes that cannot be provisioned. A lasting cause comes first. */
    public Optional<WaitReason> changeObstacle(String queue, Request request, Supplier<Supply> present) {
        Outlook outlook = outlooks.get(demands.sourceOf(queue, request));
        return ChangeDiagnosis.of(outlook.demand(), outlook.findsVnodes() ? present.get() : capacity, catalog);
    }

    /** Empty if the request fits now. */
    public Optional<WaitReason> obstacle(String partition, Candidate candidate, int request) {
        if (place(partition, candidate, request).isPresent()) {
            return Optional.empty();
        }
        Outlook outlook = outlookOf(candidate, request);
        if (outlook.findsVnodes() && !outlook.canStart()) {
            return Optional.of(new WaitReason(
                    WaitReason.Rule.PLACEMENT_TOO_LARGE, true, "", "", "", WaitReason.Figures.NONE, List.of()));
        }
        String queue = candidate.holder().queue();
        Optional<WaitReason> bySets = outlook.canStart()
                ? sets.obstacle(
                        queue, demands.sourceOf(queue, candidate.requests().get(request)), outlook.demand(), vacancy())
                : Optional.empty();
        return bySets.or(
                () -> Optional.of(new Diagnosis(outlook.demand(), capacity, vacancy(), !outlook.canStart()).reason()));
    }

    /** How the vnodes fare now against the first so many runs of equal chunks of a request. */
    public List<Sieve> sift(Candidate candidate, int request, int most) {
        Demand demand = outlookOf(candidate, request).demand();
        return demand.inOrder().stream()
                .limit(most)
                .map(chunks -> new Sifting(ledger, capacity, vacancy(), demand.place(), chunks).sift())
                .toList();
    }

    private Outlook outlookOf(Candidate candidate, int request) {
        return outlooks.get(demands.sourceOf(
                candidate.holder().queue(), candidate.requests().get(request)));
    }

    private Outlook outlook(Demands.Source source) {
        Demand demand = demands.read(source);
        Optional<List<Pick>> picks = new FirstFit(capacity, catalog).pick(demand);
        return new Outlook(
                demand, picks.isPresent(), picks.filter(Numbering::fitsRecord).isPresent());
    }

    public Vacancy vacancy() {
        vacancy.catchUp();
        return vacancy;
    }
}
