package org.millrace.schemas.provision;

/** The allocation for which a vnode is changed. It tells one attempt from the next. */
public record ChangeTicket(String partition, long allocation) {}
