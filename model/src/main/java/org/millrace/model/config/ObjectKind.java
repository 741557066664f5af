package org.millrace.model.config;

/** The kinds of object that have attributes. */
public enum ObjectKind {
    SERVER,
    QUEUE,
    RESOURCE,
    HOOK,
    NODE,
    JOB
}
