package org.millrace.commands.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Verb;
import org.millrace.model.job.JobId;
import org.millrace.schemas.job.JobCommand;

/** Whatever happens to a job between a proposal and its arrival, the proposal starts nothing. */
class StaleStartsTest extends JobScenario {
    enum Meanwhile {
        ALTERED,
        HELD,
        HELD_AND_RELEASED,
        MOVED,
        STARTED,
        DELETED
    }

    @ParameterizedTest
    @EnumSource
    void theProposalIsRefusedAndItsAllocationFreed(Meanwhile change) {
        qmgr(Verb.CREATE, ObjectKind.QUEUE, "other", "queue_type=e", "enabled=t", "started=t");
        JobId job = qsub();
        var candidate = shards.ledger.offers.get(job.number()).candidate();
        JobCommand.Start stale = shards.ledger.propose(job.number(), 1);
        switch (change) {
            case ALTERED -> ask(ALICE, alter(job, "Resource_List.walltime=60"));
            case HELD -> ask(ALICE, new JobCommand.Hold(ref(job), "u"));
            case HELD_AND_RELEASED -> {
                ask(ALICE, new JobCommand.Hold(ref(job), "u"));
                ask(ALICE, new JobCommand.Release(ref(job), "u"));
            }
            case MOVED -> ask(ALICE, new JobCommand.Move(ref(job), "other"));
            case STARTED -> tell(job, shards.ledger.start(candidate, 1, true));
            case DELETED -> ask(ALICE, delete(ref(job)));
        }
        List<String> before = eventsOf(job);

        tell(job, stale);

        assertThat(eventsOf(job)).isEqualTo(before);
        assertThat(shards.ledger.allocated)
                .doesNotContain(stale.allocations().get(0).id());
    }
}
