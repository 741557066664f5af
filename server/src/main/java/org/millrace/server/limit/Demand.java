package org.millrace.server.limit;

/** The kinds of request that are limited apart, so that a user's polling does not hold up their submissions. */
public enum Demand {
    READ("max_user_read_rate"),
    CHANGE("max_user_change_rate");

    private final String attribute;

    Demand(String attribute) {
        this.attribute = attribute;
    }

    String attribute() {
        return attribute;
    }
}
