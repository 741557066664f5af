package org.millrace.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.job.JobId;

class PlacementSetTest {
    private static final String PAIR = "select=2:ncpus=4 place=group=rack";

    private final SchedulerRig rig = new SchedulerRig(0);

    @BeforeEach
    void fillRacks() {
        List<String> racks = List.of("big", "small", "big", "small", "big");
        for (int node = 1; node <= racks.size(); node++) {
            rig.put(Samples.node("n" + node, "ncpus=4 mem=8gb rack=" + racks.get(node - 1)));
        }
    }

    @Test
    void theSmallestSetThatFitsIsUsedAndAJobWaitsRatherThanSpan() {
        assertThat(rig.fate(rig.submit(PAIR))).isEqualTo("(n2:ncpus=4)+(n4:ncpus=4)");
        assertThat(rig.fate(rig.submit(PAIR))).isEqualTo("(n1:ncpus=4)+(n3:ncpus=4)");
        rig.put(Samples.node("n6", "ncpus=4 mem=8gb rack=other"));

        assertThat(rig.fate(rig.submit(PAIR)))
                .isEqualTo("Not Running: Placement set rack=small has too few free resources");
    }

    @Test
    void aJobTooLargeForEverySetSpansUnlessForbidden() {
        rig.configure(Samples.object(ObjectKind.SCHED, "default", "do_not_span_psets=True"));
        JobId wide = rig.submit("select=4:ncpus=4 place=group=rack");
        assertThat(rig.fate(wide)).startsWith("Can Never Run: can't fit in the largest placement set");

        rig.configure(Samples.object(ObjectKind.SCHED, "default", ""));

        assertThat(rig.started()).containsExactly(wide);
    }

    @Test
    void keysApplyOnlyWhenEnabledAndTheQueuesComesFirst() {
        rig.server("node_group_key=rack");
        assertThat(rig.fate(rig.submit("ncpus=1"))).isEqualTo("(n1:ncpus=1)");

        rig.server("node_group_key=rack node_group_enable=True");
        assertThat(rig.fate(rig.submit("ncpus=2"))).isEqualTo("(n2:ncpus=2)");

        rig.queue("workq", "node_group_key=host");
        assertThat(rig.fate(rig.submit("select=3:ncpus=1"))).isEqualTo("(n1:ncpus=1)+(n1:ncpus=1)+(n1:ncpus=1)");
    }

    @Test
    void nodesWithoutAValueMakeASetUnlessOnlyExplicitOnesCount() {
        rig.put(Samples.node("n6", "ncpus=4 mem=8gb"));
        assertThat(rig.fate(rig.submit("select=1:ncpus=1 place=group=rack"))).isEqualTo("(n6:ncpus=1)");

        rig.configure(Samples.object(ObjectKind.SCHED, "default", "only_explicit_psets=True"));

        assertThat(rig.fate(rig.submit("select=1:ncpus=1 place=group=rack"))).isEqualTo("(n2:ncpus=1)");
    }
}
