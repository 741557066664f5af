package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Jobs with alternatives that are suspended, are preempted, or preempt. */
class InterruptedAlternativesTest extends SuspensionSite {
    private String onOneOf(String queue, String... hosts) {
        List<Map<String, String>> requests = Stream.of(hosts)
                .map(host -> Map.of("select", "1:ncpus=4:host=" + host))
                .toList();
        return call(ALICE, submission(Map.of("queue", queue), requests));
    }

    private String choice(String job) {
        return states(job) + " " + site.job(job, "selected_alternative") + " " + site.hostOf(job);
    }

    @Test
    void aSuspendedJobKeepsItsChoice() {
        String filler = onOneOf("workq", "n1");
        String job = onOneOf("workq", "n1", "n2");
        qsig("suspend", job);
        assertThat(choice(job)).isEqualTo("S 2 n2");

        qdel(filler);
        qsig("resume", job);
        assertThat(choice(job)).isEqualTo("R 2 n2");
    }

    @Test
    void anUrgentJobTakesAFreeOneBeforeItPreemptsAndItsRequeuedVictimChoosesAfresh() {
        sched("preempt_order=R");
        String victim = onOneOf("workq", "n1", "n3");

        assertThat(choice(onOneOf("fast", "n1", "n2"))).isEqualTo("R 2 n2");
        assertThat(choice(victim)).isEqualTo("R 1 n1");
        assertThat(choice(onOneOf("fast", "n2", "n1"))).isEqualTo("R 2 n1");
        assertThat(choice(victim)).isEqualTo("R 2 n3");
    }
}
