package org.millrace.scheduler.placement;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.millrace.model.Limits;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.request.Chunk;
import org.millrace.model.request.Request;
import org.millrace.model.request.Term;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;
import org.millrace.model.resource.ValueType;
import org.millrace.scheduler.ledger.Ledger;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.scheduler.Allocation;

/**
 * Reads the vnodes given to {@code qrun -H}, as in {@code (n1:ncpus=2)+(n2a:ncpus=1+n2b:mem=1gb)}. A vnode named alone,
 * without resources, gets those of the job's chunk at the same place.
 */
public final class NamedVnodes {
    private final Ledger ledger;
    private final ResourceCatalog catalog;

    public NamedVnodes(Ledger ledger, ResourceCatalog catalog) {
        this.ledger = ledger;
        this.catalog = catalog;
    }

    public List<Pick> read(String text, Request request) {
        List<List<String>> chunks = split(text);
        Iterator<Chunk> asked =
                request.chunks().stream().flatMap(Chunk::repeated).iterator();
        List<Pick> picks = new ArrayList<>();
        for (int number = 0; number < chunks.size(); number++) {
            List<String> parts = chunks.get(number);
            List<Term> own = asked.hasNext() ? asked.next().terms() : List.of();
            int first = picks.size();
            for (String part : parts) {
                Pick pick = pick(number, part, parts.size() == 1 ? own : List.of());
                picks.add(pick);
                if (!pick.vnode().host().equals(picks.get(first).vnode().host())) {
                    throw malformed("the vnodes in one pair of brackets must be on one host");
                }
            }
        }
        return picks;
    }

    /** The first vnode named that this ledger does not have. */
    public Optional<String> firstForeign(String text) {
        return split(text).stream()
                .flatMap(List::stream)
                .map(part -> part.split(":", -1)[0].strip())
                .filter(name -> ledger.node(name).isEmpty())
                .findFirst();
    }

    /** The parts of each chunk. */
    private static List<List<String>> split(String text) {
        List<List<String>> chunks = new ArrayList<>();
        boolean inBrackets = false;
        for (String piece : text.split("\\+", -1)) {
            String part = piece.strip();
            if (!inBrackets) {
                chunks.add(new ArrayList<>());
                inBrackets = part.startsWith("(");
                part = inBrackets ? part.substring(1) : part;
            }
            if (inBrackets && part.endsWith(")")) {
                inBrackets = false;
                part = part.substring(0, part.length() - 1);
            }
            if (part.isBlank() || part.contains("(") || part.contains(")")) {
                throw malformed("a bracket is misplaced or a vnode is missing");
            }
            chunks.get(chunks.size() - 1).add(part);
        }
        if (inBrackets) {
            throw malformed("a bracket is not closed");
        }
        if (chunks.size() > Limits.CHUNKS) {
            throw PbsError.TOO_LARGE.exception().advising("a job has at most " + Limits.CHUNKS + " chunks");
        }
        return chunks;
    }

    private Pick pick(int chunk, String part, List<Term> own) {
        List<String> words =
                Arrays.stream(part.split(":", -1)).map(String::strip).toList();
        Node vnode = vnode(words.get(0));
        List<Term> terms = words.size() == 1
                ? own.stream().filter(this::isConsumedOnNodes).toList()
                : words.stream().skip(1).map(NamedVnodes::term).toList();
        if (terms.isEmpty()) {
            throw malformed("say what the job takes from " + vnode.name());
        }
        if (terms.stream().map(Term::resource).distinct().count() < terms.size()) {
            throw PbsError.DUPLICATE_RESOURCE.exception().advising("a resource is given twice for " + vnode.name());
        }
        return new Pick(chunk, vnode, terms.stream().map(this::amount).toList());
    }

    private Node vnode(String name) {
        Node vnode = ledger.node(name)
                .orElseThrow(() -> PbsError.UNKNOWN_NODE
                        .exception()
                        .advising("there is no vnode " + name + "; pbsnodes -a lists them"));
        if (!vnode.up()) {
            throw PbsError.RESOURCE_UNAVAILABLE.exception().advising("vnode " + name + " is down");
        }
        if (ledger.loadOf(name).isInMaintenance()) {
            throw PbsError.RESOURCE_UNAVAILABLE
                    .exception()
                    .advising("vnode " + name + " is in maintenance until its jobs get qsig -s admin-resume");
        }
        return vnode;
    }

    private static Term term(String word) {
        int equals = word.indexOf('=');
        if (equals < 1) {
            throw malformed("\"" + word + "\" is not RESOURCE=AMOUNT");
        }
        return new Term(word.substring(0, equals).strip(), word.substring(equals + 1));
    }

    private boolean isConsumedOnNodes(Term term) {
        return catalog.find(term.resource())
                .filter(ResourceDef::isConsumedOnNodes)
                .isPresent();
    }

    private Allocation.Amount amount(Term term) {
        ValueType type = catalog.find(term.resource())
                .orElseThrow(
                        () -> PbsError.UNKNOWN_RESOURCE.exception().advising("there is no resource " + term.resource()))
                .type();
        if (!isConsumedOnNodes(term)) {
            throw malformed(term.resource() + " is not taken from a vnode; ask for it in the job's select");
        }
        String value = type.canonical(term.value())
                .filter(valid -> type.amount(valid) >= 0)
                .orElseThrow(() -> PbsError.BAD_VALUE
                        .exception()
                        .advising("\"" + term.value() + "\" is not an amount of " + term.resource()));
        return new Allocation.Amount(term.resource(), type.amount(value), value);
    }

    private static PbsException malformed(String fault) {
        return PbsError.BAD_NODE_SPEC.exception().advising(fault + "; write vnodes as (n1:ncpus=2)+(n2:ncpus=2)");
    }
}
