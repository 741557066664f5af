package org.millrace.schemas.provision;

import org.millrace.schemas.envelope.Row;

/** What admission stores of provisioning slots. */
public sealed interface SlotRow extends Row {
    /** @param place rises in order of arrival among those that wait */
    record SlotClaim(String vnode, ChangeTicket ticket, long place, boolean granted) implements SlotRow {}
}
