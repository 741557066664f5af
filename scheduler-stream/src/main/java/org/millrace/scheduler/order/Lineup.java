package org.millrace.scheduler.order;

import java.util.Optional;
import org.millrace.scheduler.backlog.RequestClass;
import org.millrace.schemas.scheduler.Turn;

/** The order of one pass. A class that is neither served nor passed over does not come again. */
public interface Lineup {
    Optional<RequestClass> next();

    /** The turn at which the last class came. */
    Turn turn();

    /** That turn's request has started. Its class comes again at the turn of whichever member is now first. */
    void served();

    /** Leaves that turn waiting, and lets its class come again at the turn of its next member. */
    void passOver();
}
