package org.millrace.server.instance;

import org.millrace.schemas.envelope.Address;

/**
 * Which shards this server holds, for work that one server should do on behalf of all. It is a moment behind, and a
 * paused server may not know what it has lost, so such work must still be safe to do twice.
 */
public interface Holdings {
    boolean holds(Address address);

    /** The listener must be quick. It is told after shards have moved, so that it can take up what another left. */
    void onChange(Runnable listener);
}
