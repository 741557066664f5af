package org.millrace.tools.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.ifl.ClusterHome;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Verb;
import org.millrace.model.error.PbsError;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.envelope.CommandRecord;
import org.millrace.schemas.envelope.CommonRow;
import org.millrace.schemas.envelope.OwnerKind;
import org.millrace.schemas.envelope.RowRecord;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.topic.Topics;
import org.millrace.server.kafka.ClusterTopics;
import org.millrace.server.kafka.Owners;
import org.millrace.tools.cluster.Shell;
import org.millrace.tools.cluster.TestCluster;
import org.millrace.tools.launcher.daemon.LocalCluster;
import org.millrace.tools.launcher.home.HomeFolder;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/** The tests that stop the cluster come last. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class LogToolsIT {
    private static final String HELD_JOB =
            "{'command':{'type':'Submit','attributes':{'Hold_Types':'u','queue':'%s'}},'script':'true'}";

    @TempDir
    static Path folder;

    private static TestCluster cluster;

    @BeforeAll
    static void start() {
        cluster = TestCluster.upIn(folder);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    private static ClusterLog log() throws IOException {
        return ClusterLog.of(new LocalCluster(new HomeFolder(new ClusterHome(cluster.home()))));
    }

    private static Shell.Result send(String... lines) throws IOException {
        Files.writeString(folder.resolve("lines"), String.join("\r\n", lines).replace('\'', '"'));
        return cluster.run("millrace send lines");
    }

    private static List<JsonNode> parse(String lines) throws IOException {
        return new ObjectMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(lines)
                .readAll();
    }

    @Test
    @Order(1)
    void aSentJobRunsOnceAndItsEventsTellItsStory() throws IOException {
        String job =
                "{'requestId':'once','command':{'type':'Submit'},'script':'echo $WORD >> $PBS_O_WORKDIR/ran','environment':{'WORD':'sesame'}}";
        Shell.Running follower =
                cluster.shell().start("set -o pipefail; millrace events --follow --type Finished | head -n 1");

        Shell.Result first = send(job, "", "{'command':", job);
        List<JsonNode> answers = parse(first.out());
        String id = answers.get(0).path("text").asText();
        cluster.awaitState(id, "F");

        assertThat(first.status()).isEqualTo(1);
        assertThat(answers)
                .extracting(answer -> answer.path("line") + ":" + answer.path("code"))
                .containsExactly("1:0", "3:15004", "4:0");
        assertThat(answers.get(2).path("text").asText()).isEqualTo(id);
        assertThat(send(job))
                .matches(again -> again.status() == 0 && again.out().contains(id));
        assertThat(cluster.output("cat ran; qselect -x")).isEqualTo("sesame\n" + id);
        String story = cluster.output("millrace events --json --job " + id);
        assertThat(parse(story))
                .extracting(event -> event.at("/event/type").asText())
                .containsSubsequence("JobAdmitted", "Created", "Offered", "Allocated", "Started", "Finished");
        assertThat(story).doesNotContain("sesame");

        // The follower finds its reader gone when it next has something to print.
        Awaitility.await()
                .atMost(Duration.ofMinutes(1))
                .until(() -> cluster.run("qsub -W block=true -- /bin/true").status() == 0
                        && !follower.process().isAlive());
        assertThat(follower.finish())
                .matches(ended -> ended.status() == 0
                        && ended.err().isEmpty()
                        && ended.out().contains("Finished"));
    }

    @Test
    @Order(2)
    void limitsAndPermissionsBindSend() throws IOException {
        cluster.output("qmgr -c 'create queue small queue_type=execution,enabled=true,max_queuable=2'");
        String job = HELD_JOB.formatted("small");

        Shell.Result result = send(
                job,
                job,
                job,
                "{'user':'nobody','command':{'type':'Manage','verb':'DELETE','kind':'QUEUE','name':'workq'}}");

        assertThat(parse(result.out()))
                .extracting(answer -> answer.path("code").asInt())
                .containsExactly(0, 0, PbsError.MAX_QUEUED.code(), PbsError.UNAUTHORIZED.code());
    }

    @Test
    @Order(3)
    void whatCannotBeProcessedIsADeadLetterUntilItIsSettled() throws IOException {
        ShardId shard = ShardId.ADMISSION;
        // No owner can carry out a change that nobody asked for.
        CommandRecord orphan = new CommandRecord(
                null, true, new AdmissionCommand.Manage(Verb.DELETE, ObjectKind.QUEUE, "workq", List.of()));
        try (ClusterLog log = log()) {
            log.kafka()
                    .write(Topics.commands(shard), 0, "server", "rubbish".getBytes(UTF_8))
                    .join();
            log.kafka()
                    .write(
                            Topics.commands(shard),
                            0,
                            "server",
                            log.wire().commands(shard).encode(orphan))
                    .join();
        }
        cluster.await("millrace status | grep -q 'ALARM: 1 message'");

        assertThat(cluster.run("millrace dead-letters --resend 1").err()).contains("still cannot be read");
        cluster.output("millrace dead-letters --resend 2");
        assertThat(cluster.run("millrace dead-letters --resend 2").err()).contains("has been resent");
        assertThat(cluster.output("millrace dead-letters").lines())
                .satisfiesExactly(
                        garbage -> assertThat(garbage)
                                .startsWith("1 ")
                                .contains("open", "not in the Confluent wire format"),
                        again -> assertThat(again).startsWith("3 ").contains("ALARM", "Unauthorized"));
        cluster.output("millrace dead-letters --dismiss 3");
        cluster.await("! millrace status | grep -q ALARM");
    }

    @Test
    @Order(4)
    void thePythonExampleSubmitsAJobAndReadsItsEnd() {
        String python = System.getenv().getOrDefault("MILLRACE_TEST_PYTHON", "python3");
        assumeTrue(
                cluster.run(python + " -c 'import confluent_kafka.schema_registry.avro'")
                                .status()
                        == 0,
                "set MILLRACE_TEST_PYTHON to a Python that has confluent-kafka[avro]");

        Shell.Result result = cluster.run(python + " '" + Shell.CHECKOUT + "/examples/submit_and_wait.py' 'exit 3'");

        assertThat(result.out()).as(result.err()).matches("submitted \\d+\\.head\nexited with status 3\n");
        assertThat(result.status()).isEqualTo(3);
    }

    @Test
    @Order(5)
    void verifyPassesUnderLoadAndAfterACrash() throws IOException {
        try (ClusterLog log = log()) {
            // What a server leaves that dies between making a partition's topics and publishing it.
            ClusterTopics.ensure(log.kafka().admin(), List.of(ShardId.scheduler("unpublished")));
        }
        Shell.Running load = cluster.shell()
                .start("for i in $(seq 1000); do [ -e enough ] && break; qsub -o /dev/null -j oe -- /bin/true; done");
        Awaitility.await()
                .atMost(Duration.ofMinutes(1))
                .until(() -> !load.outSoFar().isEmpty());

        assertThat(cluster.output("millrace replay --verify")).startsWith("Verified");

        cluster.kill();
        cluster.output("touch enough");
        cluster.up();
        assertThat(cluster.output("millrace replay --verify")).startsWith("Verified");
        load.finish();
    }

    @Test
    @Order(6)
    @Tag("slow")
    void verifyFindsTamperingAndRebuildMendsIt() throws IOException, RocksDBException {
        cluster.await("test -z \"$(qselect -s QRE)\"");
        String jobs = cluster.output("qselect -x");
        String accounting = cluster.output("cat home/server_priv/accounting/2* | sort");
        byte[] forged;
        try (ClusterLog log = log()) {
            ConfigObject queue = new ConfigObject(ObjectKind.QUEUE, "small", 1, new TreeMap<>());
            forged = log.wire().rows(OwnerKind.ADMISSION).encode(new RowRecord(new CommonRow.ConfigRow(queue)));
            byte[] atTheStart = log.wire().rows(OwnerKind.ADMISSION).encode(new RowRecord(new CommonRow.LastInput(0)));
            cluster.down();
            tamper("config:QUEUE/small/", forged);
            cluster.up();
            log.kafka()
                    .write(Owners.changelog(ShardId.ADMISSION), 0, "config:QUEUE/forged/", forged)
                    .join();
            log.kafka()
                    .write(Owners.changelog(ShardId.ADMISSION), 0, "last-input:", atTheStart)
                    .join();
        }
        Shell.Result tampered = cluster.run("millrace replay --verify");
        assertThat(tampered.status()).isEqualTo(1);
        assertThat(tampered.out()).contains("admission/0", "config:QUEUE/small/");

        cluster.output(
                "sed -i 's/Exit_status=0/Exit_status=9/' home/server_priv/accounting/2*; millrace replay --rebuild all");

        assertThat(cluster.output("millrace replay --verify")).startsWith("Verified");
        assertThat(cluster.output("qselect -x")).isEqualTo(jobs);
        assertThat(cluster.output("cat home/server_priv/accounting/2* | sort")).isEqualTo(accounting);
    }

    private static void tamper(String key, byte[] value) throws IOException, RocksDBException {
        String store;
        try (Stream<Path> files = Files.walk(cluster.home().resolve("stores"))) {
            store = files.filter(file -> file.endsWith("rocksdb/admission"))
                    .findFirst()
                    .orElseThrow()
                    .toString();
        }
        RocksDB.loadLibrary();
        List<ColumnFamilyHandle> handles = new ArrayList<>();
        try (Options options = new Options();
                RocksDB rocks = RocksDB.open(
                        store,
                        RocksDB.listColumnFamilies(options, store).stream()
                                .map(ColumnFamilyDescriptor::new)
                                .toList(),
                        handles)) {
            assertThat(rocks.get(key.getBytes(UTF_8))).isNotNull();
            rocks.put(key.getBytes(UTF_8), value);
            handles.forEach(ColumnFamilyHandle::close);
        }
    }
}
