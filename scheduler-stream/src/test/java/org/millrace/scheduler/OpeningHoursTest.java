package org.millrace.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.job.JobId;
import org.millrace.schemas.scheduler.Candidate;
import org.millrace.schemas.scheduler.SchedulerCommand;

/** The clock starts at midnight, and the window is open from 01:00 to 02:00 each day. */
class OpeningHoursTest {
    private static final long HOUR = 3600;

    private final SchedulerRig rig = new SchedulerRig(1);

    @BeforeEach
    void window() {
        rig.configure(Samples.object(
                ObjectKind.TIME_WINDOW,
                "early",
                "start=19700101T010000 duration=01:00:00 rrule=FREQ=DAILY timezone=UTC"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aQueueStartsJobsOnlyWhileItsWindowIsOpen(boolean restarts) {
        if (restarts) {
            rig.restartBeforeEveryStep();
        }
        rig.queue("workq", "time_window=early");
        JobId job = rig.submit("ncpus=1");
        rig.pass(HOUR - 1);
        assertThat(rig.fate(job)).isEqualTo("Not Running: Queue workq is outside its time window");

        rig.pass(1);
        assertThat(rig.started()).containsExactly(job);

        rig.pass(HOUR);
        JobId late = rig.submit("ncpus=1");
        assertThat(rig.started()).containsExactly(job);
        assertThat(rig.allocations(job)).hasSize(1);
        rig.pass(23 * HOUR);
        assertThat(rig.started()).containsExactly(job, late);
    }

    @Test
    void qrunIgnoresTheWindow() {
        rig.queue("workq", "time_window=early");
        Candidate job = Samples.candidate(1, "ncpus=1");

        rig.ask(new SchedulerCommand.PlaceNow(job, null));

        assertThat(rig.started()).containsExactly(job.job());
    }

    @Test
    void anEstimateFallsInTheWindow() {
        sched("strict_ordering=True");
        rig.queue("night", "time_window=early");
        rig.submit("ncpus=4 walltime=03:00:00");

        assertThat(start(rig.submit(Samples.holder("night", "alice"), "ncpus=4 walltime=10")))
                .isEqualTo(25 * HOUR);
    }

    @Test
    void noOrdinaryJobExtendsIntoDedicatedTime() {
        sched("dedicated_time=early");
        JobId crossing = rig.submit("ncpus=1 walltime=3601");
        JobId endless = rig.submit("ncpus=1");
        JobId fitting = rig.submit("ncpus=1 walltime=3600");

        assertThat(rig.started()).containsExactly(fitting);
        assertThat(List.of(crossing, endless))
                .map(rig::fate)
                .containsOnly("Not Running: Job would cross dedicated time boundary");
        rig.pass(HOUR);
        assertThat(rig.fate(crossing)).isEqualTo("Not Running: Dedicated time conflict");
        rig.pass(HOUR);
        assertThat(rig.started()).containsExactly(fitting, crossing);
    }

    @Test
    void dedicatedQueuesRunOnlyInDedicatedTime() {
        sched("dedicated_time=early dedicated_prefix=solo");
        rig.queue("solo1", "");
        JobId fitting = rig.submit(Samples.holder("solo1", "alice"), "ncpus=1 walltime=3600");
        JobId tooLong = rig.submit(Samples.holder("solo1", "alice"), "ncpus=1 walltime=3601");
        assertThat(rig.fate(fitting)).isEqualTo("Not Running: Dedicated time conflict");

        rig.pass(HOUR);

        assertThat(rig.started()).containsExactly(fitting);
        assertThat(rig.fate(tooLong)).isEqualTo("Not Running: Job would cross dedicated time boundary");
    }

    @Test
    void anEstimateSkipsDedicatedTimeAndAJobThatNeverFitsBetweenGetsNone() {
        sched("dedicated_time=early strict_ordering=True");
        JobId tooLong = rig.submit("ncpus=4 walltime=24:00:00");
        JobId top = rig.submit("ncpus=4 walltime=02:00:00");

        assertThat(rig.state().estimate(tooLong, Instant.EPOCH)).isEmpty();
        assertThat(start(top)).isEqualTo(2 * HOUR);
    }

    private void sched(String attributes) {
        rig.configure(Samples.object(ObjectKind.SCHED, "default", attributes));
    }

    private long start(JobId job) {
        return rig.state().estimate(job, Instant.EPOCH).orElseThrow().start().getEpochSecond();
    }
}
