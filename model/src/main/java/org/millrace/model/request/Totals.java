package org.millrace.model.request;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.model.error.PbsError;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;
import org.millrace.model.resource.Size;
import org.millrace.model.resource.ValueType;

/** Adds up what a request's chunks consume. */
final class Totals {
    private final SortedMap<String, BigInteger> amounts = new TreeMap<>();
    private final SortedMap<String, Integer> smallestUnits = new TreeMap<>();

    private Totals() {}

    /** The total of each consumable, as text. A size takes the smallest unit that any chunk used. */
    static SortedMap<String, String> of(List<Chunk> chunks, ResourceCatalog catalog) {
        Totals totals = new Totals();
        for (Chunk chunk : chunks) {
            for (Term term : chunk.terms()) {
                totals.add(catalog.find(term.resource()).orElseThrow(), term.value(), chunk.count());
            }
        }
        SortedMap<String, String> shown = new TreeMap<>();
        totals.amounts.forEach(
                (name, amount) -> shown.put(name, totals.show(catalog.find(name).orElseThrow(), amount)));
        return shown;
    }

    private void add(ResourceDef resource, String value, int count) {
        if (!resource.isConsumable() || !resource.type().isNumeric()) {
            return;
        }
        BigInteger each = BigInteger.valueOf(resource.type().amount(value));
        amounts.merge(resource.name(), each.multiply(BigInteger.valueOf(count)), BigInteger::add);
        if (resource.type() == ValueType.SIZE) {
            smallestUnits.merge(resource.name(), Size.parse(value).orElseThrow().power(), Math::min);
        }
    }

    private String show(ResourceDef resource, BigInteger amount) {
        Integer unit = smallestUnits.get(resource.name());
        return Optional.of(amount)
                .filter(total -> total.bitLength() < Long.SIZE - 1)
                .map(BigInteger::longValue)
                .map(total ->
                        unit == null ? resource.type().format(total) : new Size(total >> (10 * unit), unit).toString())
                .flatMap(resource.type()::canonical)
                .orElseThrow(() -> PbsError.BAD_VALUE
                        .about("select." + resource.name())
                        .advising("the total of " + resource.name() + " over all chunks is too large"));
    }
}
