package org.millrace.agent.spool;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class RunRecordTest {
    private static final String WHOLE = "shepherd 40\nstarted 41 1000\novertime 3 2\nended 271 4000 3000 20 1024\n";

    @Property(seed = "7")
    void aRecordThatIsCutShortHasNoEnd(@ForAll @IntRange(min = 1, max = 69) int missing) {
        assertThat(RunRecord.parse(WHOLE).end()).isPresent();
        assertThat(RunRecord.parse(WHOLE.substring(0, Math.max(0, WHOLE.length() - missing)))
                        .end())
                .isEmpty();
    }

    @Test
    void aLimitCountsOnlyIfTheJobWasStillRunning() {
        assertThat(RunRecord.parse(WHOLE).breach()).contains(new RunRecord.Breach(-29, "walltime 3 exceeded limit 2"));
        assertThat(RunRecord.parse("ended 0 1 1 1 1\nexceeded -27 mem\n").breach())
                .isEmpty();
    }

    @Test
    void aFailureWhileFinishingDoesNotMeanThatTheJobNeverStarted() {
        assertThat(RunRecord.parse(WHOLE + "finishing deliver\nfailed cannot start a shepherd\n")
                        .failure())
                .isEmpty();
    }

    @Test
    void aUsersTextAddsNoFact() {
        String program = "x\rfinishing keep\rfinisher 4321 0\rshepherd 4321\r";

        RunRecord record = RunRecord.parse("shepherd 40\nunrunnable cannot run " + program + "\n");

        assertThat(record.finisher()).isEmpty();
        assertThat(record.shepherdPid()).isEqualTo(40);
        assertThat(record.unrunnable()).contains("cannot run " + program);
    }
}
