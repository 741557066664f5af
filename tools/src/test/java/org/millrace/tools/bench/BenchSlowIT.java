package org.millrace.tools.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.ifl.http.Protocol;
import org.millrace.tools.cluster.TestCluster;

class BenchSlowIT {
    private static List<JsonNode> bench(TestCluster place, String options) {
        return place.output("millrace bench --json --warm-up 2 --nodes 2 " + options)
                .lines()
                .map(line -> Protocol.parse(line.getBytes(StandardCharsets.UTF_8), JsonNode.class))
                .toList();
    }

    @Test
    void simulatedAgentsRunEveryWorkloadAndNothingIsLeft(@TempDir Path folder) {
        try (TestCluster place = new TestCluster(folder)) {
            place.output("mkdir scratch");
            String results = place.output("TMPDIR=scratch millrace bench --warm-up 0 --nodes 3 --jobs 150");

            assertThat(results)
                    .containsSubsequence(
                            "== jobs", "ran once", "== arrays", "ran once", "== submissions", "stored once")
                    .containsPattern("finished +150 ");
            assertThat(place.output("ls -A scratch")).isEmpty();
        }
    }

    @Test
    void realAgentsRunJobsThatCameOverHttp(@TempDir Path folder) {
        try (TestCluster place = new TestCluster(folder)) {
            assertThat(bench(place, "jobs arrays --real-agents --http --jobs 10"))
                    .hasSize(2)
                    .allSatisfy(result -> {
                        assertThat(result.at("/counts/finished/jobs").asInt()).isEqualTo(10);
                        assertThat(result.get("faults")).isEmpty();
                    });
        }
    }

    @Test
    void aFolderThatHoldsSomethingElseIsLeftAlone(@TempDir Path folder) {
        try (TestCluster place = new TestCluster(folder)) {
            assertThat(place.run("mkdir mine && touch mine/thesis && millrace bench --keep mine")
                            .err())
                    .contains("neither empty nor the home of an earlier bench");
            assertThat(place.run("millrace bench --jobs 0").err()).contains("--jobs takes a whole number from 1");
        }
    }
}
