package org.millrace.tools.durability;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.ifl.ClusterHome;
import org.millrace.ifl.Ifl;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.tools.cluster.Shell;
import org.millrace.tools.cluster.TestCluster;

/** The server and its broker die without warning, under load. */
class CrashIT {
    private static final int LOOPS = 3;
    private static final int ANSWERS_BEFORE_CRASH = 30;
    private static final int SUBJOBS = 40;
    private static final String SUBMIT_UNTIL_OUTAGE = """
            status=0
            until [ -e outage ]; do
                status=$(((status + 1) % 100))
                id=$(qsub -j oe -o /dev/null -v STATUS=$status job.sh) || exit 1
                echo $id $status
                echo >> answered
            done
            """;

    @TempDir
    Path folder;

    @Test
    void everyAcknowledgedJobRunsOnceAndKeepsItsTrueStatus() throws IOException {
        Files.writeString(folder.resolve("job.sh"), "echo $PBS_JOBID >> $PBS_O_WORKDIR/ran\nexit $STATUS\n");
        Files.writeString(folder.resolve("gated.sh"), """
                cd $PBS_O_WORKDIR
                echo $PBS_JOBID >> ran
                until [ -e $GATE ]; do sleep 0.05; done
                exit 42
                """);
        try (TestCluster cluster = TestCluster.upIn(folder)) {
            String endsInOutage = cluster.output("qsub -v GATE=outage -o outage.out gated.sh");
            String outlivesOutage = cluster.output("qsub -v GATE=later gated.sh");
            cluster.await("test $(wc -l < ran) = 2");
            long session = Long.parseLong(
                    cluster.output("until qstat -f " + endsInOutage + " | grep session_id; do sleep 0.1; done")
                            .replaceAll("\\D", ""));
            String array = cluster.output("qsub -J 1-" + SUBJOBS + " -v STATUS=0 -j oe -o /dev/null job.sh");
            cluster.await("test $(wc -l < ran) -ge 5");
            Shell patient = cluster.shell().with("PBS_REQUEST_TIMEOUT", "300");
            List<Shell.Running> submitters = IntStream.range(0, LOOPS)
                    .mapToObj(loop -> patient.start(SUBMIT_UNTIL_OUTAGE))
                    .toList();
            cluster.await("test -e answered && test $(wc -l < answered) -ge " + ANSWERS_BEFORE_CRASH);

            cluster.kill();
            assertThat(submitters)
                    .as("submitters at the crash")
                    .allMatch(loop -> loop.process().isAlive());
            cluster.output("touch outage");
            cluster.await("! test -e /proc/" + session);
            Instant restarted = Instant.now();
            cluster.up();
            cluster.output("touch later");

            Map<String, String> expected = new TreeMap<>(Map.of(endsInOutage, "42", outlivesOutage, "42"));
            IntStream.rangeClosed(1, SUBJOBS)
                    .forEach(index -> expected.put(array.replace("[]", "[" + index + "]"), "0"));
            for (Shell.Running loop : submitters) {
                Shell.Result result = loop.finish();
                assertThat(result.status()).as(result.err()).isZero();
                result.out().lines().map(line -> line.split(" ")).forEach(words -> expected.put(words[0], words[1]));
            }
            cluster.await("test -z \"$(qselect)\"");

            assertThat(expected)
                    .hasSize(2
                            + SUBJOBS
                            + Files.readAllLines(folder.resolve("answered")).size());
            assertThat(Files.readAllLines(folder.resolve("ran")))
                    .containsExactlyInAnyOrderElementsOf(expected.keySet());
            try (Ifl pbs = Ifl.connect(new ClusterHome(cluster.home()))) {
                assertThat(exitStatuses(pbs)).isEqualTo(expected);
                long endedAt = Long.parseLong(pbs.status(ObjectKind.JOB, endsInOutage)
                        .get(0)
                        .get("obittime")
                        .orElseThrow());
                assertThat(endedAt).isLessThanOrEqualTo(restarted.getEpochSecond());
            }
            assertThat(folder.resolve("outage.out")).exists();
            assertThat(cluster.output("pbsnodes -a | grep assigned.ncpus | sort -u")
                            .strip())
                    .isEqualTo("resources_assigned.ncpus = 0");
            assertThat(cluster.output("cat " + cluster.home()
                                    + "/server_priv/accounting/2* | grep ';E;' | cut -d';' -f3 | grep -vF '[]'")
                            .lines())
                    .containsExactlyInAnyOrderElementsOf(expected.keySet());
        }
    }

    private static Map<String, String> exitStatuses(Ifl pbs) {
        return pbs
                .query(Query.all(ObjectKind.JOB).with(Query.Option.HISTORY).with(Query.Option.SUBJOBS))
                .orThrow()
                .stream()
                .filter(job -> !job.name().contains("[]"))
                .collect(Collectors.toMap(
                        Status::name, job -> job.get("Exit_status").orElse("none")));
    }
}
