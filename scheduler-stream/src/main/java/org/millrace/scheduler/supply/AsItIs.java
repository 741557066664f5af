package org.millrace.scheduler.supply;

import org.millrace.model.request.Place;

/** A supply none of whose vnodes may be provisioned. */
public record AsItIs(Supply whole) implements Supply {
    @Override
    public Topology topology() {
        return whole.topology();
    }

    @Override
    public Levels levels(String resource) {
        return whole.levels(resource);
    }

    @Override
    public boolean admits(int vnode, Place.Sharing asked) {
        return whole.admits(vnode, asked);
    }

    @Override
    public boolean isEnclosed() {
        return whole.isEnclosed();
    }
}
