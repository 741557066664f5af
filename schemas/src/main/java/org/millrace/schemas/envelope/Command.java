package org.millrace.schemas.envelope;

/** Something that an owner is asked to do. Each owner's commands form sealed families of records. */
public interface Command {}
