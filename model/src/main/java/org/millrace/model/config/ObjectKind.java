package org.millrace.model.config;

import org.millrace.model.attribute.AttributeTable;

/** The kinds of object that have attributes. */
public enum ObjectKind {
    SERVER,
    QUEUE,
    RESOURCE,
    HOOK,
    NODE,
    JOB,
    SCHED,
    POLICY,
    TIME_WINDOW,
    RESERVATION;

    public AttributeTable attributes() {
        return switch (this) {
            case SERVER -> AttributeTable.SERVER;
            case QUEUE -> AttributeTable.QUEUE;
            case RESOURCE -> AttributeTable.RESOURCE;
            case HOOK -> AttributeTable.HOOK;
            case NODE -> AttributeTable.NODE;
            case RESERVATION -> AttributeTable.RESERVATION;
            case JOB -> AttributeTable.JOB;
            case SCHED -> AttributeTable.SCHED;
            case POLICY -> AttributeTable.POLICY;
            case TIME_WINDOW -> AttributeTable.TIME_WINDOW;
        };
    }
}
