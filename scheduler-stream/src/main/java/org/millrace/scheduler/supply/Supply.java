package org.millrace.scheduler.supply;

import java.util.Map;
import org.millrace.model.request.Place;

/** What the vnodes can give at some time, real or imagined. */
public interface Supply {

    Topology topology();

    Levels levels(String resource);

    /** Whether the vnode takes a job that asks to share in this way, leaving amounts aside. */
    boolean admits(int vnode, Place.Sharing asked);

    /** Whether nothing on the vnode keeps it from being changed to these values of provisioning resources. */
    default boolean mayChange(int vnode, Map<String, String> values) {
        return false;
    }

    /** Whether its vnodes were chosen beforehand, so that a job cannot wait for a placement set elsewhere. */
    default boolean isEnclosed() {
        return false;
    }
}
