package org.millrace.schemas.provision;

import org.millrace.schemas.envelope.Event;

/** What has happened to provisioning slots. */
public sealed interface SlotEvent extends Event {
    record SlotAsked(String vnode, ChangeTicket ticket) implements SlotEvent {}

    record SlotGranted(String vnode) implements SlotEvent {}

    record SlotReturned(String vnode) implements SlotEvent {}
}
