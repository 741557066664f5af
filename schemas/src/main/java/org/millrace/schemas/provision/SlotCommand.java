package org.millrace.schemas.provision;

import org.millrace.schemas.envelope.Command;

/** From node shards to admission, about the slots that {@code max_concurrent_provision} allows. A vnode has at most one. */
public sealed interface SlotCommand extends Command {
    record AskSlot(String vnode, ChangeTicket ticket) implements SlotCommand {}

    /** Gives back the vnode's slot, or its place in the line for one. */
    record ReturnSlot(String vnode) implements SlotCommand {}
}
