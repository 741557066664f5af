package org.millrace.model.request;

/** One {@code resource=value} of a chunk. The value is canonical. */
public record Term(String resource, String value) {}
