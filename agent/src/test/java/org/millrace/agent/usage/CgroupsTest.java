package org.millrace.agent.usage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A plain folder stands in for the kernel's. */
class CgroupsTest {
    @TempDir
    Path delegated;

    private Cgroups takeOver() throws IOException {
        Files.writeString(delegated.resolve("cgroup.procs"), "41\n");
        Files.writeString(delegated.resolve("cgroup.controllers"), "cpuset cpu memory\n");
        return Cgroups.takeOver(delegated, "n1");
    }

    @Test
    void movesTheDaemonsAsideAndLimitsEachRun() throws IOException {
        Cgroups cgroups = takeOver();

        assertThat(cgroups.create("7.1", Map.of("mem", 4096L), List.of()))
                .contains(delegated.resolve("job-n1-7.1/cgroup.procs"));
        assertThat(cgroups.create("8.1", Map.of(), List.of())).isEmpty();
        assertThat(delegated.resolve("daemons/cgroup.procs")).hasContent("41");
        assertThat(delegated.resolve("cgroup.subtree_control")).hasContent("+memory +cpuset");
        assertThat(delegated.resolve("job-n1-7.1/memory.max")).hasContent("4096");
    }

    @Test
    void blamesTheLimitOnlyForItsOwnKills() throws IOException {
        Cgroups cgroups = takeOver();
        cgroups.create("7.1", Map.of("mem", 4096L), List.of());
        Path events = delegated.resolve("job-n1-7.1/memory.events");

        Files.writeString(events, "max 0\noom 0\noom_kill 1\n");
        assertThat(cgroups.exceededLimit("7.1")).isEmpty();
        Files.writeString(events, "max 9\noom 1\noom_kill 2\n");
        assertThat(cgroups.exceededLimit("7.1")).contains(4096L);
    }

    @Test
    void confinesARunToItsCpusWithoutLimitingItsMemory() throws IOException {
        Cgroups cgroups = takeOver();

        assertThat(cgroups.create("7.1", Map.of(), List.of(2, 3))).isPresent();
        assertThat(delegated.resolve("job-n1-7.1/cpuset.cpus")).hasContent("2,3");
        assertThat(delegated.resolve("job-n1-7.1/memory.oom.group")).doesNotExist();
    }
}
