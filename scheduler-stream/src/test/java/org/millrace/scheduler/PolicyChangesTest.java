package org.millrace.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.job.JobId;
import org.millrace.schemas.backfill.BackfillEvent;

/** The clock starts at midnight. */
class PolicyChangesTest {
    private static final long HOUR = 3600;

    private final SchedulerRig rig = new SchedulerRig(1);

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPolicyAppliesFromWhenItsWindowOpensUntilItCloses(boolean restarts) {
        if (restarts) {
            rig.restartBeforeEveryStep();
        }
        rig.configure(Samples.object(ObjectKind.TIME_WINDOW, "w", "start=19700101T010000 duration=01:00:00"));
        rig.configure(Samples.object(ObjectKind.POLICY, "lax", "time_window=w resources=ncpus"));
        rig.configure(Samples.object(ObjectKind.SCHED, "default", "policy=lax"));
        JobId first = rig.submit("ncpus=1 mem=64gb");

        rig.pass(HOUR - 1);
        assertThat(rig.started()).isEmpty();
        rig.pass(1);
        assertThat(rig.started()).containsExactly(first);

        rig.pass(HOUR);
        assertThat(rig.fate(rig.submit("ncpus=1 mem=64gb"))).startsWith("Can Never Run");
    }

    @Test
    void onlyTheListedResourcesAreChecked() {
        rig.server("resources_available.seats=1");
        JobId big = rig.submit("select=1:ncpus=1:mem=64gb");
        JobId elsewhere = rig.submit("select=1:ncpus=1:arch=vax");
        JobId licensed = rig.submit("select=1:ncpus=1 seats=2");
        JobId wide = rig.submit("ncpus=8");
        assertThat(rig.started()).isEmpty();

        rig.configure(Samples.object(ObjectKind.SCHED, "default", "resources=arch"));
        rig.settle();

        assertThat(rig.started()).containsExactly(big, licensed);
        assertThat(rig.fate(elsewhere)).contains("arch");
        assertThat(rig.fate(wide)).contains("ncpus");
    }

    @Test
    void anEstimateThatHasPassedIsRenewedAtTheNextIteration() {
        rig.server("scheduler_iteration=300");
        rig.configure(Samples.object(ObjectKind.SCHED, "default", "strict_ordering=True"));
        rig.submit("ncpus=4 walltime=60");
        rig.submit("ncpus=4 walltime=60");
        rig.pass(299);
        int before = rig.events().size();

        rig.pass(1);

        assertThat(rig.events().subList(before, rig.events().size()))
                .anyMatch(record -> record.event() instanceof BackfillEvent.Estimated);
    }
}
