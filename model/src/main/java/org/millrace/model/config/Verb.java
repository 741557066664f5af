package org.millrace.model.config;

/** What a manager does to an object. */
public enum Verb {
    CREATE,
    SET,
    DELETE
}
