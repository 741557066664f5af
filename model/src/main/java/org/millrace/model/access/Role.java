package org.millrace.model.access;

/** How much a caller may do. Each role includes those before it. */
public enum Role {
    USER,
    OPERATOR,
    MANAGER;

    public boolean includes(Role other) {
        return compareTo(other) >= 0;
    }
}
