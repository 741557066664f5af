package org.millrace.schemas.envelope;

/** A value in an owner's store. */
public interface Row {}
