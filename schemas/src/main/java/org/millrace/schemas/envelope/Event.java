package org.millrace.schemas.envelope;

/** Something that happened. Events are the only way that an owner's state changes. */
public interface Event {}
