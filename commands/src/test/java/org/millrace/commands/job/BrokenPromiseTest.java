package org.millrace.commands.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.millrace.model.error.PbsError;
import org.millrace.model.job.JobId;
import org.millrace.owner.MemoryShard;
import org.millrace.owner.Outcome;
import org.millrace.schemas.envelope.CommandRecord;
import org.millrace.schemas.envelope.CommonEvent.Answered;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobSpec;

class BrokenPromiseTest extends JobScenario {
    @Test
    void aNewJobThatItsShardCannotTakeIsKeptAsADeadLetter() {
        Job model = shards.state(0).get(qsub());
        SortedMap<String, String> attributes = new TreeMap<>(model.spec().attributes());
        attributes.put(Job.DEPEND, "nonsense");
        JobSpec unfit =
                new JobSpec(model.spec().queue(), 1, attributes, model.spec().requests());
        CommandRecord create = new CommandRecord(
                new Origin(ALICE, "promised", shards.now),
                true,
                new JobCommand.Create(JobId.of(1), ALICE, unfit, "alice/script", model.tally()));

        Outcome outcome = new MemoryShard<>(new JobOwner(), ShardId.jobs(0), Shards.LAYOUT).handle(create, shards.now);

        assertThat(outcome.failure()).contains("depend");
        assertThat(outcome.events())
                .singleElement()
                .extracting(record -> ((Answered) record.event()).answer().code())
                .isEqualTo(PbsError.INTERNAL.code());
    }
}
