package org.millrace.model.request;

import java.util.Optional;

/** How a term of a chunk relates its resource to its value. */
public enum Operator {
    /** PBS's own: takes so much of a consumable, and needs at least so much of any other number. */
    ASKS("="),
    EQUAL("=="),
    NOT_EQUAL("!="),
    LESS("<"),
    AT_MOST("<="),
    GREATER(">"),
    AT_LEAST(">=");

    private final String symbol;

    Operator(String symbol) {
        this.symbol = symbol;
    }

    /** The longest one that is written at this place. */
    static Optional<Operator> at(String text, int position) {
        Operator longest = null;
        for (Operator each : values()) {
            if (text.startsWith(each.symbol, position)
                    && (longest == null || each.symbol.length() > longest.symbol.length())) {
                longest = each;
            }
        }
        return Optional.ofNullable(longest);
    }

    public String symbol() {
        return symbol;
    }

    /** Whether it needs values that have an order. */
    public boolean orders() {
        return this != ASKS && this != EQUAL && this != NOT_EQUAL;
    }

    /** @param sign of what is offered less what was written */
    public boolean holds(int sign) {
        return switch (this) {
            case EQUAL -> sign == 0;
            case NOT_EQUAL -> sign != 0;
            case LESS -> sign < 0;
            case AT_MOST -> sign <= 0;
            case GREATER -> sign > 0;
            case ASKS, AT_LEAST -> sign >= 0;
        };
    }
}
