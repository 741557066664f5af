package org.millrace.schemas.run;

/**
 * A hook's question about the cluster.
 *
 * @param kind job, queue, node or server
 * @param name empty for all
 * @param queue for jobs, the one queue to look in; or empty
 * @param own for a hook on a node: only its host's vnodes, or the jobs that have processes there
 */
public record Lookup(String kind, String name, String queue, boolean own) {}
