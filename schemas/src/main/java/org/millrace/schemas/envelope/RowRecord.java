package org.millrace.schemas.envelope;

/** The value of every entry in an owner's store. */
public record RowRecord(Row row) {}
