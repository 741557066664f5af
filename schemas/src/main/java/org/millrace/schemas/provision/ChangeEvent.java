package org.millrace.schemas.provision;

import org.millrace.model.job.JobId;
import org.millrace.schemas.envelope.Event;

/** What a ledger has done and learnt about changing vnodes. */
public sealed interface ChangeEvent extends Event {
    /** The shards of the allocation's vnodes have been told to provision them. */
    record ChangesOrdered(JobId job, long allocation) implements ChangeEvent {}

    /** The vnode may take jobs again, as far as provisioning goes. */
    record ChangeSettled(String vnode) implements ChangeEvent {}

    /** The allocation's walltime begins, so long after it was made. */
    record ChangesFinished(JobId job, long allocation, long seconds) implements ChangeEvent {}
}
