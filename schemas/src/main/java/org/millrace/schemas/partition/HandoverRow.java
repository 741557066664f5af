package org.millrace.schemas.partition;

import java.util.List;
import org.millrace.model.config.Setting;
import org.millrace.schemas.envelope.Row;

/** What a node shard stores about handovers. */
public sealed interface HandoverRow extends Row {
    /**
     * A vnode's latest handover.
     *
     * @param epoch rises with each one
     * @param settings of the request that waits for the old ledger; empty once it has ended
     */
    record Handover(long epoch, List<Setting> settings) implements HandoverRow {}
}
