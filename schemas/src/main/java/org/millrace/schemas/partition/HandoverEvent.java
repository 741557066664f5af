package org.millrace.schemas.partition;

import java.util.List;
import org.millrace.model.config.Setting;
import org.millrace.schemas.envelope.Event;

/** A vnode's way from one partition's ledger to another's. */
public sealed interface HandoverEvent extends Event {
    /** The vnode that is handed over. */
    String name();

    record HandoverBegan(String name, long epoch, List<Setting> settings) implements HandoverEvent {}

    /** If the vnode has moved, the event before this one says where to. */
    record HandoverEnded(String name, long epoch) implements HandoverEvent {}
}
