package org.millrace.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.model.job.JobId;
import org.millrace.schemas.pool.PoolCommand;

class RunLimitTest {
    private final SchedulerRig rig = new SchedulerRig(4);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            server | max_run=[o:PBS_ALL=1]               | Server job limit has been reached.
            server | max_running=1                       | Server job limit has been reached.
            server | max_run=[u:PBS_GENERIC=1]           | User has reached server running job limit.
            server | max_user_run=1                      | User has reached server running job limit.
            server | max_group_run=1                     | Group has reached server running limit.
            server | max_run=[p:PBS_GENERIC=1]           | Project has reached server running limit.
            server | max_run=[u:alice=1]                 | Server job limit reached for user alice
            server | max_run_res.ncpus=[o:PBS_ALL=3]     | would exceed overall limit on resource ncpus in complex
            server | max_run_res.mem=[g:PBS_GENERIC=1gb] | Server per-group limit reached on resource mem
            server | max_run_res.ncpus=[p:apollo=3]      | would exceed project apollo's limit on resource ncpus in complex
            queue  | max_run=[o:PBS_ALL=1]               | Queue workq job limit has been reached.
            queue  | max_run=[u:PBS_GENERIC=1]           | User has reached queue workq running job limit.
            queue  | max_run=[g:PBS_GENERIC=1]           | Group has reached queue workq running limit.
            queue  | max_run=[p:PBS_GENERIC=1]           | Project has reached queue workq's running limit.
            queue  | max_run=[g:staff=1]                 | Queue workq job limit reached for group staff
            queue  | max_run_res.ncpus=[o:PBS_ALL=3]     | would exceed overall limit on resource ncpus in queue workq
            queue  | max_user_res.ncpus=3                | Queue workq per-user limit reached on resource ncpus
            queue  | max_run_res.ncpus=[u:alice=3]       | would exceed user alice's limit on resource ncpus in queue workq
            """)
    void aLimitCountsJobsThatRanBeforeItAndLiftsWhenTheyEnd(String object, String limit, String comment) {
        JobId first = rig.submit("ncpus=2 mem=1gb");
        if (object.equals("server")) {
            rig.server(limit);
        } else {
            rig.queue("workq", limit);
        }

        JobId second = rig.submit("ncpus=2 mem=1gb");
        assertThat(rig.fate(second)).isEqualTo("Not Running: " + comment);

        rig.end(first);
        assertThat(rig.started()).containsExactly(first, second);
    }

    @Test
    void aUserAtTheLimitDoesNotHoldUpOthersWhoWereAlreadyWaiting() {
        rig.server("scheduling=False");
        JobId alices = rig.submit("ncpus=1");
        rig.submit("ncpus=1");
        List<JobId> bobs = Stream.generate(() -> rig.submit(Samples.holder("workq", "bob"), "ncpus=1"))
                .limit(3)
                .toList();

        rig.server("max_run=[u:PBS_GENERIC=1],[u:bob=2]");

        assertThat(rig.started()).containsExactly(alices, bobs.get(0), bobs.get(1));
    }

    @Test
    void aQueuesLimitLeavesOtherQueuesAlone() {
        rig.queue("workq", "max_run=[o:PBS_ALL=1]");
        rig.queue("other", "");
        JobId elsewhere = rig.submit(Samples.holder("other", "alice"), "ncpus=1");
        JobId here = rig.submit("ncpus=1");

        assertThat(rig.started()).containsExactly(elsewhere, here);
    }

    @Test
    void anArrayStartsOnlyAsManySubjobsAsTheLimitAllows() {
        rig.server("max_run=[u:PBS_GENERIC=3]");

        assertThat(rig.allocations(rig.submitArray(10, "ncpus=1"))).hasSize(3);
    }

    @Test
    void jobWideResourcesThatAreNotConsumedAreCompared() {
        rig.server("resources_available.weight=2");
        rig.queue("workq", "resources_available.software=gaussian");

        assertThat(rig.fate(rig.submit("weight=2.5")))
                .isEqualTo("Can Never Run: Insufficient amount of server resource: weight (R: 2.5 A: 2 T: 2)");
        assertThat(rig.fate(rig.submit("software=vasp")))
                .isEqualTo("Can Never Run: Insufficient amount of queue resource: software (vasp != gaussian)");
        assertThat(rig.fate(rig.submit("weight=2 software=gaussian"))).isEqualTo("(n1:ncpus=1)");
        assertThat(rig.fate(rig.submit("weight=2"))).isEqualTo("(n1:ncpus=1)");
        assertThat(rig.sent(PoolCommand.class)).isEmpty();
    }
}
