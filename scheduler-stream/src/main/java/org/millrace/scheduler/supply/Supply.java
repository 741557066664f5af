package org.millrace.scheduler.supply;

import org.millrace.model.request.Place;

/** What the vnodes can give at some time, real or imagined. */
public interface Supply {

    Topology topology();

    Levels levels(String resource);

    /** Whether the vnode takes a job that asks to share in this way, leaving amounts aside. */
    boolean admits(int vnode, Place.Sharing asked);

    /** Whether its vnodes were chosen beforehand, so that a job cannot wait for a placement set elsewhere. */
    default boolean isEnclosed() {
        return false;
    }
}
