package org.millrace.schemas.provision;

import java.util.SortedMap;
import org.millrace.model.job.JobId;
import org.millrace.schemas.envelope.Command;

/** Commands that take a vnode through provisioning. One with a ticket that is no longer current changes nothing. */
public sealed interface ProvisionCommand extends Command {
    /** From the ledger, which keeps jobs off the vnode until it gets {@link ChangeCommand.SettleChange}. */
    record ProvisionVnode(String vnode, ChangeTicket ticket, JobId job, SortedMap<String, String> target)
            implements ProvisionCommand {}

    /** From the ledger: a call under way is to finish, and no other is to begin. */
    record AbandonProvision(String vnode, ChangeTicket ticket) implements ProvisionCommand {}

    /** From admission. */
    record TakeSlot(String vnode, ChangeTicket ticket) implements ProvisionCommand {}

    /** From a server, which runs the hook only if this is accepted. It overrules a call whose result was lost. */
    record BeginCall(String vnode, ChangeTicket ticket, int number) implements ProvisionCommand {}

    /** From the server that ran the hook. */
    record EndCall(String vnode, ChangeTicket ticket, int number, CallResult result) implements ProvisionCommand {}
}
