package org.millrace.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.job.JobId;

/** With one top job and chunks of one CPU, the scheduler must start every job when the textbook's EASY does. */
class EasyBackfillTest {
    private static final int CPUS = 16;
    private static final int JOBS = 60;

    private record Task(int number, long submitted, int cpus, long runs, long walltime) {}

    @ParameterizedTest
    @CsvSource({"1,1", "2,1", "3,1", "4,4", "5,4", "6,4", "7,16", "8,16"})
    void startsMatchTheTextbook(long seed, int cpusPerNode) {
        SchedulerRig rig = new SchedulerRig(0);
        IntStream.rangeClosed(1, CPUS / cpusPerNode)
                .forEach(number -> rig.put(Samples.node("n" + number, "ncpus=" + cpusPerNode)));
        rig.configure(Samples.object(ObjectKind.SCHED, "default", "strict_ordering=True"));
        Deque<Task> coming = tasks(new Random(seed));
        List<Task> waiting = new ArrayList<>();
        Map<Task, Long> running = new LinkedHashMap<>();
        List<JobId> expected = new ArrayList<>();

        for (long now = 0; expected.size() < JOBS; ) {
            Optional<Task> ending =
                    running.keySet().stream().min(Comparator.comparing(task -> running.get(task) + task.runs()));
            long end = ending.map(task -> running.get(task) + task.runs()).orElse(Long.MAX_VALUE);
            long next = coming.isEmpty() ? end : Math.min(end, coming.element().submitted());
            rig.pass(next - now);
            now = next;
            if (now == end) {
                running.remove(ending.orElseThrow());
                rig.end(JobId.of(ending.orElseThrow().number()));
            } else {
                Task task = coming.remove();
                waiting.add(task);
                rig.submit("select=" + task.cpus() + ":ncpus=1 walltime=" + task.walltime());
            }
            easy(waiting, running, now).forEach(task -> expected.add(JobId.of(task.number())));
            assertThat(rig.started()).as("at %d", now).isEqualTo(expected);
        }
        assertThat(expected)
                .as("some job was backfilled")
                .isNotEqualTo(expected.stream().sorted().toList());
    }

    private static Deque<Task> tasks(Random random) {
        Deque<Task> tasks = new ArrayDeque<>();
        long time = 0;
        for (int number = 1; number <= JOBS; number++) {
            time += random.nextInt(100);
            long runs = 1L + random.nextInt(600);
            int cpus = 1 + random.nextInt(random.nextBoolean() ? 3 : CPUS);
            tasks.add(new Task(number, time, cpus, runs, runs + 1 + random.nextInt(600)));
        }
        return tasks;
    }

    /** One pass over a pool of equal CPUs. It moves the tasks that it starts, and returns them. */
    private static List<Task> easy(List<Task> waiting, Map<Task, Long> running, long now) {
        List<Task> started = new ArrayList<>();
        Task top = null;
        long shadow = Long.MAX_VALUE;
        for (Task task : waiting) {
            boolean fits = task.cpus() <= freeAt(now, running);
            if (fits
                    && (top == null
                            || now + task.walltime() <= shadow
                            || task.cpus() <= freeAt(shadow, running) - top.cpus())) {
                running.put(task, now);
                started.add(task);
            } else if (top == null) {
                top = task;
                shadow = running.entrySet().stream()
                        .mapToLong(run -> run.getValue() + run.getKey().walltime())
                        .filter(time -> freeAt(time, running) >= task.cpus())
                        .min()
                        .orElseThrow();
            }
        }
        waiting.removeAll(started);
        return started;
    }

    private static int freeAt(long time, Map<Task, Long> running) {
        return CPUS
                - running.entrySet().stream()
                        .filter(run -> run.getValue() + run.getKey().walltime() > time)
                        .mapToInt(run -> run.getKey().cpus())
                        .sum();
    }
}
