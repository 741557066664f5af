package org.millrace.tools.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MilestoneTest {
    private static final Instant START = Instant.EPOCH;

    private final Milestone submitted = reachedBy("submitted", "0.b", "1.b", "2[1].b", "2[2].b");

    private static Milestone reachedBy(String name, String... jobs) {
        Milestone milestone = new Milestone(name);
        Stream.of(jobs).map(Submitter::parseId).forEach(job -> milestone.reached(job, START.plusSeconds(2)));
        return milestone;
    }

    @Test
    void theSameJobsInAnyOrderAreNoFault() {
        Milestone run = reachedBy("run", "2[2].b", "1.b", "2[1].b", "0.b");

        assertThat(run.faultsAgainst(submitted)).isEmpty();
        assertThat(run.perSecondSince(START)).isEqualTo(2);
    }

    @Test
    void aSecondRunDoesNotMakeUpForALostJob() {
        Milestone run = reachedBy("run", "0.b", "1.b", "2[1].b", "2[1].b");

        assertThat(run.count()).isEqualTo(3);
        assertThat(run.faultsAgainst(submitted))
                .containsExactly("job 2[1] was run twice", "job 2[2] was submitted but not run");
    }

    @Test
    void aJobThatNobodySubmittedIsAFault() {
        assertThat(reachedBy("run", "0.b", "1.b", "2[1].b", "2[2].b", "3.b").faultsAgainst(submitted))
                .containsExactly("job 3 was run but not submitted");
    }
}
