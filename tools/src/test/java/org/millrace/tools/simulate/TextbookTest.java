package org.millrace.tools.simulate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The built-in policies must give what a plain simulation of EASY or FCFS gives, to the second. */
class TextbookTest {
    private static final int CPUS = 16;

    private record Task(int number, long submitted, int cpus, long runs, long walltime) {}

    /** Times are multiples of ten seconds, so that much happens at the same moment. */
    @ParameterizedTest
    @CsvSource({"easy,1", "easy,2", "easy,3", "fcfs,4"})
    void theMeanWaitIsTheTextbooks(String policy, long seed, @TempDir Path folder) throws IOException {
        Random random = new Random(seed);
        List<Task> tasks = new ArrayList<>();
        for (long time = 0; tasks.size() < 120; time += 10L * random.nextInt(4)) {
            long runs = 10L * (1 + random.nextInt(12));
            int cpus = 1 + random.nextInt(random.nextBoolean() ? 3 : CPUS);
            tasks.add(new Task(tasks.size(), time, cpus, runs, runs + 10L * Math.max(0, random.nextInt(12) - 4)));
        }
        Path trace = Files.writeString(
                folder.resolve("trace.swf"),
                tasks.stream()
                        .map(task -> SimulateRun.swfLine(
                                task.submitted(),
                                task.runs(),
                                task.cpus(),
                                task.walltime(),
                                task.number() % 3,
                                task.number() % 2))
                        .collect(Collectors.joining()));

        JsonNode figures = SimulateRun.of("--swf", trace, "--ncpus", CPUS, "--policy", policy, "--json")
                .json();

        assertThat(figures.get("jobs").intValue()).isEqualTo(tasks.size());
        assertThat(figures.get("mean_wait_s").doubleValue())
                .isPositive()
                .isCloseTo(new Textbook(policy.equals("easy")).meanWait(tasks), within(1e-6));
    }

    private static final class Textbook {
        private final boolean backfills;
        private final List<Task> waiting = new ArrayList<>();
        private final Map<Task, Long> starts = new LinkedHashMap<>();
        private long now;
        private long waited;

        Textbook(boolean backfills) {
            this.backfills = backfills;
        }

        double meanWait(List<Task> tasks) {
            for (; now <= tasks.get(tasks.size() - 1).submitted() || !starts.isEmpty(); now += 10) {
                starts.entrySet()
                        .removeIf(run -> run.getKey().runs() == run.getKey().walltime() && endsNow(run.getKey()));
                pass();
                tasks.stream().filter(task -> task.submitted() == now).forEach(task -> {
                    waiting.add(task);
                    pass();
                });
                starts.keySet().stream().filter(this::endsNow).toList().forEach(task -> {
                    starts.remove(task);
                    pass();
                });
            }
            return (double) waited / tasks.size();
        }

        private boolean endsNow(Task task) {
            return starts.get(task) + task.runs() == now;
        }

        private void pass() {
            Task top = null;
            long shadow = 0;
            for (Task task : List.copyOf(waiting)) {
                boolean harmless = top == null
                        || (backfills
                                && (now + task.walltime() <= shadow || task.cpus() <= freeAt(shadow) - top.cpus()));
                if (harmless && task.cpus() <= freeAt(now)) {
                    waiting.remove(task);
                    starts.put(task, now);
                    waited += now - task.submitted();
                } else if (top == null) {
                    top = task;
                    shadow = LongStream.iterate(now, time -> time + 10)
                            .filter(time -> freeAt(time) >= task.cpus())
                            .findFirst()
                            .orElseThrow();
                }
            }
        }

        private int freeAt(long time) {
            return CPUS
                    - starts.keySet().stream()
                            .filter(task -> starts.get(task) + task.walltime() > time)
                            .mapToInt(Task::cpus)
                            .sum();
        }
    }
}
