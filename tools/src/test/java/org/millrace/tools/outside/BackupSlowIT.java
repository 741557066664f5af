package org.millrace.tools.outside;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.tools.cluster.Shell;
import org.millrace.tools.cluster.TestCluster;

/** Moves clusters from one Kafka to another. */
@Timeout(900)
class BackupSlowIT {
    private static final String SMALL = "--name head --nodes 2 --ncpus 4 --mem 8gb";
    private static final String JOBS = "qstat -xft | grep -v 'owning_server_info\\|server_instance_id'";

    @TempDir
    Path folder;

    private final List<TestCluster> clusters = new ArrayList<>();

    @AfterEach
    void stop() {
        clusters.forEach(cluster -> cluster.run("millrace down --kill-jobs"));
    }

    @Test
    void aTrimmedClusterComesBackTheSameInPlaceOfAnEmptyOne() throws IOException {
        TestCluster old = cluster("old");
        old.up(SMALL + " --job-shards 3");
        fill(old);
        String firstEvent = historyStart(old);
        old.output("qmgr -c 'set server event_history_duration = 60'");
        old.await("test $(" + historyStartCommand() + ") -gt " + firstEvent);
        old.output("qmgr -c 'unset server event_history_duration'; qsub -h -N late -- /bin/true");
        String jobs = old.output(JOBS);
        String configuration = old.output("qmgr -c 'print server'");
        old.output("millrace backup ../head.backup");
        old.down();
        assertThat(Files.getPosixFilePermissions(folder.resolve("head.backup")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));

        TestCluster restored = cluster("new");
        restored.up("--name other --nodes 2 --ncpus 4 --mem 8gb");
        assertThat(restored.output("millrace restore ../head.backup")).startsWith("Restored cluster head");

        assertThat(jobs).contains("job_state = F", "job_state = H", "job_state = Q", "job_state = W", "SECRET=42");
        assertThat(restored.output(JOBS)).isEqualTo(jobs);
        assertThat(restored.output("qmgr -c 'print server'")).isEqualTo(configuration);
        restored.output("qrls 2");
        restored.awaitState("2", "F");
        assertThat(folder.resolve("old/held.out")).hasContent("42");
        assertThat(restored.output("qsub -h -- /bin/true")).isEqualTo("8.head");
        assertThat(restored.output("millrace replay --verify")).startsWith("Verified");

        Shell.Result again = restored.run("millrace restore ../head.backup");
        assertThat(again.status()).isEqualTo(1);
        assertThat(again.err()).contains("has had jobs").doesNotContain("Stopping");
    }

    /** Were a message between owners lost or doubled, a job would be missing or stuck, or a CPU never given back. */
    @Test
    void aBackupOfABusyClusterIsOfOneMoment() throws Exception {
        TestCluster old = cluster("old");
        old.up(SMALL);
        old.output("qmgr -c 'set server job_login_shell = False'");
        Shell.Running load = old.shell()
                .start(
                        "for n in 1 2 3; do (until test -e stop; do qsub -o /dev/null -e /dev/null -- /bin/true; done) & done; wait");
        old.awaitState("10", "F");
        long acknowledged = load.outSoFar().lines().count();
        old.output("millrace backup ../busy.backup");
        Files.createFile(folder.resolve("old/stop"));
        long inAll = load.finish().out().lines().count();
        old.output("millrace down --kill-jobs");

        try (LocalBrokers kafka = new LocalBrokers(folder, 1)) {
            TestCluster restored = cluster("new");
            restored.output("millrace restore --bootstrap " + kafka.bootstrap() + " ../busy.backup");
            restored.up();
            restored.await("test -z \"$(qselect)\"");

            List<Long> numbers = restored.output("qselect -x")
                    .lines()
                    .map(id -> Long.parseLong(id.replace(".head", "")))
                    .sorted()
                    .toList();
            long next = Long.parseLong(restored.output("qsub -l select=2:ncpus=4 -W block=true -- /bin/true")
                    .replace(".head", ""));
            assertThat(next).isBetween(acknowledged, inAll - 1);
            assertThat(numbers).hasSize((int) next).doesNotHaveDuplicates().endsWith(next - 1);
            assertThat(restored.output("millrace dead-letters")).doesNotContain("millrace.");
            assertThat(restored.output("millrace replay --verify")).startsWith("Verified");
            restored.down();
        }
    }

    @Test
    void theBuiltInRegistryTakesOverAnOutsideOnesIds() throws Exception {
        String jobs;
        try (OutsideSuite.Services services = new SeparateBrokerSlowIT().start(folder)) {
            TestCluster old = cluster("old");
            old.up(SMALL + " --schema-registry " + services.registry());
            fill(old);
            jobs = old.output(JOBS);
            old.output("millrace backup ../head.backup");
            old.down();
        }

        TestCluster restored = cluster("new");
        restored.output("millrace restore ../head.backup");
        restored.up();

        assertThat(restored.output(JOBS)).isEqualTo(jobs);
        restored.output("qrls 2");
        restored.awaitState("3", "F");
    }

    @Test
    void aRestoreThatFailsOrIsKilledLeavesNothingToRunOn() throws Exception {
        TestCluster old = cluster("old");
        old.up(SMALL);
        old.output("qsub -h -N kept -- /bin/true");
        old.down();
        old.output("millrace backup ../good.backup && head -c 5000 ../good.backup >../short.backup");

        try (LocalBrokers kafka = new LocalBrokers(folder, 1);
                Admin admin = Admin.create(Map.of("bootstrap.servers", kafka.bootstrap()))) {
            TestCluster target = cluster("new");
            String restore = "millrace restore --bootstrap " + kafka.bootstrap();
            assertThat(target.run(restore + " ../short.backup").err()).contains("cut short, and ends at offset 5000");
            assertThat(target.home()).doesNotExist();

            // The accounting log is written last of all.
            target.output("mkdir -p home && touch home/server_priv");
            assertThat(target.run(restore + " ../good.backup").err())
                    .contains("is being undone")
                    .doesNotContain("could not be undone");
            assertThat(topics(admin)).isEmpty();
            target.output("rm home/server_priv");

            Shell.Running killed = target.shell().start("exec " + restore + " ../good.backup");
            Awaitility.await()
                    .atMost(Duration.ofMinutes(2))
                    .until(() -> topics(admin).contains("millrace.jobs.events"));
            killed.process().destroyForcibly();
            killed.finish();
            assertThat(target.run("millrace up --name head --bootstrap " + kafka.bootstrap())
                            .err())
                    .contains("run `millrace restore` again");

            target.output(restore + " ../good.backup");
            target.up();
            assertThat(target.output("qstat")).contains("kept");
            target.down();
        }
    }

    private static Set<String> topics(Admin admin) throws Exception {
        return admin.listTopics().names().get();
    }

    /** Jobs 0 to 6: finished, failed, held, dependent, too large, an array in another partition, and one for later. */
    private static void fill(TestCluster cluster) {
        cluster.output("""
                set -e
                qmgr -c 'set server job_login_shell = False'
                qmgr -c 'create sched gpu partition = gpu'
                qmgr -c 'create queue gpu queue_type = Execution, enabled = True, started = True, partition = gpu'
                qsub -W block=true -- /bin/true
                qsub -W block=true -- /bin/false || true
                echo 'echo $SECRET' | qsub -h -v SECRET=42 -o held.out
                qsub -W depend=afterok:2 -- /bin/true
                qsub -l ncpus=64 -- /bin/true
                qsub -q gpu -J 1-3 -- /bin/true
                qsub -a 203712251530 -- /bin/true
                """);
        // Schedulers comment in their own time.
        cluster.await("qstat -f 4 | grep -q 'comment = ' && qstat -f '5[]' | grep -q 'comment = '");
    }

    private static String historyStart(TestCluster cluster) {
        return cluster.output(historyStartCommand());
    }

    private static String historyStartCommand() {
        return "qmgr -c 'list server event_history_start' | sed -n 's/.*= //p'";
    }

    private TestCluster cluster(String name) throws IOException {
        TestCluster cluster = new TestCluster(Files.createDirectories(folder.resolve(name)));
        clusters.add(cluster);
        return cluster;
    }
}
