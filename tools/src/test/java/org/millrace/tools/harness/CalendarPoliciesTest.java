package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.model.config.ObjectKind;

/** Policies and time windows as an admin sets them, through every owner. The clock starts on 1 January 2026. */
class CalendarPoliciesTest {
    private final ReservationSite desk = new ReservationSite();
    private final PartitionedSite site = desk.site;

    @Test
    void aPolicyOverrulesItsSchedOnlyWhileItsWindowIsOpen() {
        site.set(ObjectKind.SCHED, "default", "job_sort_key=ncpus LOW");
        site.create(ObjectKind.TIME_WINDOW, "w", "rrule=FREQ=DAILY");
        site.create(ObjectKind.POLICY, "big", "job_sort_key=ncpus HIGH", "time_window=w");
        site.set(ObjectKind.SCHED, "default", "policy=big");
        assertThat(statesOfSmallAndLargeJob()).containsExactly("Q", "R");
        assertThat(site.show(ObjectKind.SCHED, "default", "active_policy")).isEqualTo("big");

        site.unset(ObjectKind.TIME_WINDOW, "w", "rrule");
        assertThat(statesOfSmallAndLargeJob()).containsExactly("R", "Q");
        assertThat(site.show(ObjectKind.SCHED, "default", "active_policy")).isEmpty();
        PartitionedSite.assertRefused(15027, () -> site.delete(ObjectKind.POLICY, "big"));
    }

    private List<String> statesOfSmallAndLargeJob() {
        site.set(ObjectKind.SERVER, "", "scheduling=false");
        List<String> jobs = List.of(
                desk.submit("workq", "select=1:ncpus=2:host=n1"), desk.submit("workq", "select=1:ncpus=3:host=n1"));
        site.set(ObjectKind.SERVER, "", "scheduling=true");
        List<String> states = jobs.stream().map(desk::stateOf).toList();
        site.set(ObjectKind.SERVER, "", "scheduling=false");
        jobs.forEach(site::end);
        return states;
    }

    @Test
    void aJobStartsByItselfWhenItsQueuesWindowOpensAndOutlastsIt() {
        PartitionedSite.assertRefused(15312, () -> site.set(ObjectKind.QUEUE, "workq", "time_window=soon"));
        site.create(ObjectKind.TIME_WINDOW, "soon", "start=20260101T000015", "duration=5", "timezone=UTC");
        site.set(ObjectKind.QUEUE, "workq", "time_window=soon");
        String job = site.submit("workq");

        site.pass(14);
        assertThat(site.job(job, "comment")).isEqualTo("Not Running: Queue workq is outside its time window");
        site.pass(1);
        assertThat(desk.stateOf(job)).isEqualTo("R");
        site.pass(5);
        assertThat(site.show(ObjectKind.TIME_WINDOW, "soon", "active")).isEqualTo("False");
        assertThat(Stream.of(job, site.submit("workq")).map(desk::stateOf)).containsExactly("R", "Q");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            FREQ=SECONDLY                       | Q
            FREQ=SECONDLY;INTERVAL=2            | Q
            FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30 | R
            """)
    void dedicatedTimeThatComesEverySecondOrNeverHangsNoScheduler(String rule, String state) {
        site.create(ObjectKind.TIME_WINDOW, "odd", "rrule=" + rule, "duration=1");
        site.set(ObjectKind.SCHED, "default", "dedicated_time=odd", "strict_ordering=true");
        String job = desk.submit("workq", "walltime=10");

        site.pass(3);

        assertThat(desk.stateOf(job)).isEqualTo(state);
    }

    @Test
    void theServerAndASchedCannotHaveDifferentFormulas() {
        site.set(ObjectKind.SERVER, "", "job_sort_formula=ncpus");
        PartitionedSite.assertRefused(15226, () -> site.set(ObjectKind.SCHED, "default", "job_sort_formula=mem"));

        site.set(ObjectKind.SCHED, "default", "job_sort_formula=ncpus");
        PartitionedSite.assertRefused(15226, () -> site.set(ObjectKind.SERVER, "", "job_sort_formula=mem"));

        site.create(ObjectKind.POLICY, "small", "job_sort_formula=-ncpus");
        site.set(ObjectKind.SCHED, "default", "policy=small");
        assertThat(statesOfSmallAndLargeJob()).containsExactly("R", "Q");
    }

    @Test
    void aDivisionByZeroAffectsOnlyItsJob() {
        site.set(ObjectKind.SERVER, "", "job_sort_formula=1 / (ncpus - 2)");

        assertThat(statesOfSmallAndLargeJob()).containsExactly("Q", "R");
    }

    @Test
    void eachPartitionHasTopJobsOfItsOwn() {
        site.split();
        site.set(ObjectKind.SERVER, "", "backfill_depth=1");
        site.create(ObjectKind.POLICY, "strict", "strict_ordering=true");
        Stream.of("default", "s1").forEach(sched -> site.set(ObjectKind.SCHED, sched, "policy=strict"));

        List<String> jobs = Stream.of("workq", "workq", "workq", "q1", "q1", "q1")
                .map(queue -> desk.submit(queue, "select=2:ncpus=4", "walltime=100"))
                .toList();

        assertThat(jobs)
                .map(job -> site.job(job, "estimated.exec_vnode"))
                .containsExactly("", "(n1:ncpus=4)+(n2:ncpus=4)", "", "", "(n3:ncpus=4)+(n4:ncpus=4)", "");
    }
}
