package org.millrace.server.hook.process;

/**
 * A Python hook's question about the cluster.
 *
 * @param kind job, queue, node or server
 * @param name empty for all
 * @param queue for jobs, the one queue to look in; or empty
 */
public record Lookup(String kind, String name, String queue) {}
