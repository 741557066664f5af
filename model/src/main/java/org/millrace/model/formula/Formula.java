package org.millrace.model.formula;

import java.util.Collection;
import java.util.Collections;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.ToDoubleFunction;
import org.millrace.model.error.PbsError;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;

/** Arithmetic over named numbers, written as in Python. It is parsed, and can do nothing but give a number. */
public final class Formula {
    /** A part of a formula. Where it has no value, it gives NaN. */
    interface Expression {
        double valueFor(ToDoubleFunction<String> variables);
    }

    private final Expression root;
    private final SortedMap<String, Integer> positions;

    Formula(Expression root, SortedMap<String, Integer> positions) {
        this.root = root;
        this.positions = positions;
    }

    /** Refuses a malformed one with the position of the fault. */
    public static Formula parse(String text) {
        return new FormulaParser(text).formula();
    }

    /** The variables that it reads, sorted. */
    public Set<String> names() {
        return Collections.unmodifiableSet(positions.keySet());
    }

    /** Zero where there is none, as after a division by zero or an overflow. */
    public double valueFor(ToDoubleFunction<String> variables) {
        double value = root.valueFor(variables);
        return Double.isFinite(value) && value != 0 ? value : 0;
    }

    /** Refuses it unless each variable is one of these keywords or a numeric resource. */
    public void requireKnown(Collection<String> keywords, ResourceCatalog catalog) {
        positions.forEach((name, position) -> {
            if (keywords.contains(name)) {
                return;
            }
            String subject = name + ", at character " + position + ", is ";
            ResourceDef resource = catalog.find(name)
                    .orElseThrow(() -> PbsError.FORMULA_KEYWORD
                            .exception()
                            .advising(subject + "not a resource"
                                    + (keywords.isEmpty() ? "" : " or one of " + String.join(", ", keywords))));
            if (!resource.type().isNumeric()) {
                throw PbsError.FORMULA_TYPE.exception().advising(subject + "not a number, a size or a duration");
            }
        });
    }
}
