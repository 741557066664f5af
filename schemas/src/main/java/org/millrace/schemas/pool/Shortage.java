package org.millrace.schemas.pool;

/** A pool has less left than a job asks for. */
public record Shortage(Pool pool, long asked, long free, long size) {}
