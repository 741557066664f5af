package org.millrace.tools.rest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.tools.cluster.TestCluster;

/** Times filtered pages over HTTP on a cluster with 100,000 held jobs. Only {@code -Dit.test=PagingBenchmark} runs it. */
class PagingBenchmark {
    private static final int JOBS = Integer.getInteger("jobs", 100_000);
    private static final String HELD_JOB = "{'script':'true','command':{'type':'Submit',"
            + "'attributes':{'Hold_Types':'u','project':'p%d'},'requests':[{'ncpus':'%d'}]}}";
    private static final int WARM_UPS = 10;
    private static final int SAMPLES = 40;

    @Test
    void timesPages(@TempDir Path folder) throws IOException {
        try (TestCluster cluster = TestCluster.upIn(folder)) {
            fill(cluster, folder.resolve("lines"));
            Api api = Api.of(cluster);
            assertThat(api.get("server").at("/attributes/total_jobs").intValue())
                    .isEqualTo(JOBS);
            String middle = api.get("jobs?limit=500&project=p7&attributes=queue")
                    .get("next")
                    .asText();
            System.out.printf("%,d jobs; median and slowest of %d requests%n", JOBS, SAMPLES);
            for (String query : List.of(
                    "state=H&queue=workq",
                    "project=p7",
                    "project=p7&cursor=" + middle,
                    "project=p7&reverse&history",
                    "user=nobody",
                    "name=none",
                    "where=Resource_List.ncpus>64")) {
                time(api, query);
            }
        }
    }

    private static void fill(TestCluster cluster, Path lines) throws IOException {
        Files.write(
                lines,
                IntStream.range(0, JOBS)
                        .mapToObj(number ->
                                HELD_JOB.formatted(number % 100, 1 + number % 4).replace('\'', '"'))
                        .toList());
        cluster.output("millrace send " + lines + " >/dev/null");
    }

    private static void time(Api api, String query) throws IOException {
        long[] nanos = new long[WARM_UPS + SAMPLES];
        for (int request = 0; request < nanos.length; request++) {
            long start = System.nanoTime();
            try (InputStream page = api.open("jobs?" + query).body()) {
                page.readAllBytes();
            }
            nanos[request] = System.nanoTime() - start;
        }
        long[] sorted = Arrays.stream(nanos).skip(WARM_UPS).sorted().toArray();
        System.out.printf(
                "%6.1f ms %6.1f ms %4d items  %s%n",
                sorted[SAMPLES / 2] / 1e6,
                sorted[SAMPLES - 1] / 1e6,
                api.get("jobs?" + query).get("items").size(),
                query);
    }
}
