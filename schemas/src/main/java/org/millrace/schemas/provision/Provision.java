package org.millrace.schemas.provision;

import java.time.Instant;
import java.util.Objects;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import org.millrace.model.job.JobId;

/**
 * A vnode on its way to the values that a job asks of it.
 *
 * @param target all that the job asks of this vnode
 * @param calls how many calls have begun, repeats included
 * @param call the latest of them
 * @param abandoned the job has gone, so no further call begins
 */
public record Provision(
        String vnode,
        ChangeTicket ticket,
        JobId job,
        SortedMap<String, String> target,
        Stage stage,
        int calls,
        @Nullable Call call,
        boolean abandoned)
        implements ProvisionRow {

    public enum Stage {
        /** For a slot under {@code max_concurrent_provision}. */
        WAITING,
        /** A server is to begin the next call. */
        DUE,
        CALLING,
        REBOOTING
    }

    /**
     * @param values what it must change
     * @param incarnation of the vnode's agent when it began
     * @param deadline for its reboot
     * @param reprieves how often that has been put off, because it fell while no server was listening
     */
    public record Call(
            String hook, SortedMap<String, String> values, String incarnation, Instant deadline, int reprieves) {}

    public boolean needsServer() {
        return stage == Stage.DUE || stage == Stage.CALLING;
    }

    public boolean isInCall() {
        return stage == Stage.CALLING || stage == Stage.REBOOTING;
    }

    /** Whether the result of this call is what it waits for. */
    public boolean isMaking(ChangeTicket attempt, int number) {
        return stage == Stage.CALLING && calls == number && ticket.equals(attempt);
    }

    public Call latestCall() {
        return Objects.requireNonNull(call);
    }

    public Provision in(Stage next) {
        return new Provision(vnode, ticket, job, target, next, calls, call, abandoned);
    }

    public Provision calling(Call begun) {
        return new Provision(vnode, ticket, job, target, Stage.CALLING, calls + 1, begun, abandoned);
    }

    public Provision reprievedUntil(Instant deadline) {
        Call was = latestCall();
        Call later = new Call(was.hook(), was.values(), was.incarnation(), deadline, was.reprieves() + 1);
        return new Provision(vnode, ticket, job, target, stage, calls, later, abandoned);
    }

    public Provision withoutJob() {
        return new Provision(vnode, ticket, job, target, stage, calls, call, true);
    }
}
