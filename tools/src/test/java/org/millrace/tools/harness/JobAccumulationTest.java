package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.model.config.ObjectKind.SCHED;
import static org.millrace.model.config.ObjectKind.SERVER;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.millrace.ifl.call.Call;

class JobAccumulationTest {
    private final PartitionedSite site = new PartitionedSite();

    @BeforeEach
    void beginAGap() {
        site.split();
        site.set(SCHED, "default", "job_accumulation_time=20", "scheduling=true");
        site.pass(2);
    }

    @Test
    void jobsWaitForTheGapButQrunDoesNot() {
        String first = site.submit("workq");
        String second = site.submit("workq");

        site.call(new Call.RunJob(second, null));
        site.pass(17);

        assertThat(List.of(first, second)).map(site::hostOf).containsExactly("", "n1");
        site.pass(1);
        assertThat(site.hostOf(first)).isEqualTo("n2");
    }

    @Test
    void aJobSentToAQuietSystemNeverWaits() {
        site.pass(30);

        assertThat(site.hostOf(site.submit("workq"))).isEqualTo("n1");
        assertThat(site.hostOf(site.submit("workq"))).isEmpty();
    }

    @Test
    void turningSchedulingOnAgainActsAtOnce() {
        String first = site.submit("workq");
        site.set(SCHED, "default", "scheduling=true");
        String second = site.submit("workq");
        assertThat(List.of(first, second)).map(site::hostOf).containsExactly("n1", "");

        site.set(SERVER, "", "scheduling=true");

        assertThat(site.hostOf(second)).isEqualTo("n2");
    }

    @Test
    void aNewValueAppliesToTheGapUnderWay() {
        String job = site.submit("workq");

        site.set(SCHED, "default", "job_accumulation_time=5");
        site.pass(2);
        assertThat(site.hostOf(job)).isEmpty();
        site.pass(1);
        assertThat(site.hostOf(job)).isEqualTo("n1");

        String next = site.submit("workq");
        site.unset(SCHED, "default", "job_accumulation_time");
        assertThat(site.hostOf(next)).isEqualTo("n2");
    }

    @Test
    void freedNodesWaitForTheGapToo() {
        List<String> jobs =
                Stream.of("workq", "workq", "workq").map(site::submit).toList();
        site.pass(18);

        site.end(jobs.get(0));
        site.pass(19);

        assertThat(site.hostOf(jobs.get(2))).isEmpty();
        site.pass(1);
        assertThat(site.hostOf(jobs.get(2))).isEqualTo("n1");
    }

    @Test
    void anotherSchedKeepsNoGap() {
        assertThat(Stream.of("q1", "q1").map(site::submit).toList())
                .map(site::hostOf)
                .containsExactly("n3", "n4");
    }
}
