package org.millrace.schemas.node;

import org.millrace.schemas.envelope.Event;

/** What has happened to nodes. */
public sealed interface NodeEvent extends Event {

    /** The vnode that it happened to. */
    String name();

    /** An event that carries the whole vnode, as it now is. */
    sealed interface Described extends NodeEvent {
        Node node();

        NodeSources sources();

        @Override
        default String name() {
            return node().name();
        }
    }

    /** A manager made it, or its agent joined. */
    record NodeCreated(Node node, NodeSources sources) implements Described {}

    /** Its attributes were changed, or it was taken offline or brought back. */
    record NodeChanged(Node node, NodeSources sources) implements Described {}

    /** Its agent is in touch after a silence, or has something new to say. */
    record NodeReported(Node node, NodeSources sources) implements Described {}

    record NodeWentDown(String name) implements NodeEvent {}

    /** It has been down for {@code node_fail_requeue}, so its jobs are given up. */
    record NodeFailureDeclared(String name) implements NodeEvent {}

    /** No server was listening for part of its silence, or a hook was at work on it, so the silence is counted afresh. */
    record NodeSilenceRestarted(String name) implements NodeEvent {}

    /** The ledger has been asked to give it up, for this request. */
    record NodeDeletionAsked(String name, String requestId) implements NodeEvent {}

    record NodeDeleted(String name) implements NodeEvent {}

    /** The shard that owns the host's name has learnt that the vnode is on that host, or is no longer. */
    record GuestNoted(String name, String host, boolean exists) implements NodeEvent {}
}
