package org.millrace.projections.why;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.millrace.commands.admission.AdmissionOwner;
import org.millrace.commands.admission.AdmissionState;
import org.millrace.commands.job.JobOwner;
import org.millrace.commands.job.state.JobState;
import org.millrace.model.error.PbsError;
import org.millrace.owner.Outcome;
import org.millrace.owner.Owner;
import org.millrace.owner.Shard;
import org.millrace.owner.table.StagedStore;
import org.millrace.owner.table.Store;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.CommandRecord;
import org.millrace.schemas.envelope.CommonEvent;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.envelope.OwnerKind;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.Link;

/**
 * Takes a submission through the real admission and job shards, whose writes go no further than this object. No
 * scheduler hears of the job.
 */
final class Rehearsal {
    private record Understudy<S>(Shard<S> shard, Store writes) {
        Outcome handle(CommandRecord command, Instant now) {
            Outcome outcome = shard.handle(command, now);
            outcome.writeTo(writes);
            return outcome;
        }
    }

    private final Evidence evidence;
    private final Instant now;
    private final Understudy<AdmissionState> admission;
    private final Map<ShardId, Understudy<JobState>> jobShards = new HashMap<>();
    private @Nullable Job created;
    private Answer answer = Answer.refusing(PbsError.INTERNAL.exception());

    Rehearsal(Evidence evidence, Instant now) {
        this.evidence = evidence;
        this.now = now;
        admission = understudy(new AdmissionOwner(), ShardId.ADMISSION);
    }

    /** The job as its shard would have it, or the refusal that a real submission would get. */
    Job submit(Origin origin, AdmissionCommand.Submit submit) {
        long number = evidence.admission().nextJobNumber(evidence.config());
        Deque<Outcome.Message> messages = new ArrayDeque<>();
        take(admission.handle(new CommandRecord(origin, false, submit), now), number, messages);
        while (!messages.isEmpty()) {
            Outcome.Message message = messages.remove();
            if (message.to().kind() == OwnerKind.JOBS) {
                take(jobShard(message.to()).handle(message.record(), now), number, messages);
            } else if (message.to().kind() == OwnerKind.ADMISSION) {
                take(admission.handle(message.record(), now), number, messages);
            }
        }
        var unused = answer.orThrow();
        return requireNonNull(created);
    }

    List<Link> linksOf(Job job) {
        return stateOf(job.id().number()).links().of(job.id(), Integer.MAX_VALUE);
    }

    private void take(Outcome outcome, long number, Deque<Outcome.Message> messages) {
        messages.addAll(outcome.messages());
        for (EventRecord record : outcome.events()) {
            if (record.event() instanceof CommonEvent.Answered answered) {
                answer = answered.answer();
            } else if (record.event() instanceof JobEvent.Finished finished
                    && finished.job().number() == number) {
                throw PbsError.BAD_DEPENDENCY.saying(
                        "the job would be deleted at once: " + finished.end().note());
            }
        }
        stateOf(number).find(number).ifPresent(job -> created = job);
    }

    private JobState stateOf(long number) {
        return jobShard(evidence.layout().shardOf(Address.job(number)))
                .shard()
                .state()
                .own();
    }

    private Understudy<JobState> jobShard(ShardId id) {
        return jobShards.computeIfAbsent(id, first -> understudy(new JobOwner(), id));
    }

    private <S> Understudy<S> understudy(Owner<S> owner, ShardId id) {
        Store writes = new StagedStore(evidence.stores().apply(id));
        return new Understudy<>(new Shard<>(owner, id, evidence.layout(), writes), writes);
    }
}
