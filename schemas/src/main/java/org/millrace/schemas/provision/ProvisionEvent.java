package org.millrace.schemas.provision;

import java.time.Instant;
import java.util.SortedMap;
import org.millrace.model.job.JobId;
import org.millrace.schemas.envelope.Event;

/** The steps of a vnode's provisioning. Its values and its state change by events of their own. */
public sealed interface ProvisionEvent extends Event {
    String vnode();

    record ProvisionQueued(String vnode, JobId job, ChangeTicket ticket, SortedMap<String, String> target)
            implements ProvisionEvent {}

    /** It has got its slot, or a call has succeeded and another is needed. */
    record HookCallDue(String vnode, JobId job) implements ProvisionEvent {}

    record HookCallBegan(String vnode, JobId job, Provision.Call call) implements ProvisionEvent {}

    record RebootAwaited(String vnode, JobId job) implements ProvisionEvent {}

    /** The deadline fell while no server could hear the agent. */
    record RebootReprieved(String vnode, JobId job, Instant deadline) implements ProvisionEvent {}

    record ProvisionAbandoned(String vnode, JobId job) implements ProvisionEvent {}

    record ProvisionEnded(String vnode, JobId job, ProvisionResult result, String cause) implements ProvisionEvent {}
}
