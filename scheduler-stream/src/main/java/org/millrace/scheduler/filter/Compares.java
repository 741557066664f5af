package org.millrace.scheduler.filter;

import java.math.BigDecimal;
import java.util.List;
import org.millrace.model.request.Operator;
import org.millrace.model.resource.ValueType;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.scheduler.WaitReason;

/** A chunk's comparison, such as {@code gen>=3}. A vnode without the resource fails it, but an unset boolean is false. */
public record Compares(String name, ValueType type, Operator operator, String given) implements Constraint {

    @Override
    public String written() {
        return name + operator.symbol() + given;
    }

    @Override
    public boolean accepts(Node vnode) {
        String offered = HasValue.valueOn(vnode, name);
        if (type == ValueType.BOOLEAN) {
            return operator.holds(Boolean.compare(offered.equals("True"), given.equals("True")));
        }
        // Just after a resource's type has changed, a vnode may still have a value of the old one.
        return !offered.isEmpty()
                && type.canonical(offered)
                        .filter(value -> operator.holds(compare(value)))
                        .isPresent();
    }

    @Override
    public WaitReason.Figures contrast(List<Node> refused) {
        String offered = Matching.summary(
                refused.stream().flatMap(vnode -> ValueType.items(HasValue.valueOn(vnode, name)).stream()));
        return new WaitReason.Figures(operator.symbol() + given, offered, offered);
    }

    private int compare(String offered) {
        return switch (type) {
            case BOOLEAN, STRING -> operator.orders() ? NaturalOrder.compare(offered, given) : offered.compareTo(given);
            case STRING_ARRAY -> Matching.satisfies(type, offered, given) ? 0 : 1;
            case FLOAT -> new BigDecimal(offered).compareTo(new BigDecimal(given));
            case LONG, SIZE, DURATION, TIMESTAMP -> Long.compare(type.amount(offered), type.amount(given));
        };
    }
}
