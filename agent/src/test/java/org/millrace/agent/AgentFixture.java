package org.millrace.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.agent.launch.RemoteFiles;
import org.millrace.agent.spool.AgentUser;
import org.millrace.model.job.JobId;
import org.millrace.model.stream.StreamReply;
import org.millrace.model.stream.StreamRequest;
import org.millrace.schemas.run.ListedRun;
import org.millrace.schemas.run.RunEnd;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.Switchboard;
import org.millrace.schemas.scheduler.Allocation;

/** A real agent with real processes and a fake server. Under root, jobs belong to "nobody". */
abstract class AgentFixture {
    static final Path SHEPHERD = Path.of("target/native/millrace-shepherd").toAbsolutePath();
    static final String OWNER = AgentUser.isRoot() ? "nobody" : ownName();

    /** Script text that waits until the test calls {@link #release}. */
    static final String WAIT = "touch waiting; while [ ! -e go ]; do sleep 0.05; done\n";

    @TempDir
    Path top;

    Path folder;
    Path spool;
    Agent agent;
    final FakeGateway server = new FakeGateway();
    final FakeHooks hooks = new FakeHooks();
    Duration deliveryLimit = AgentSettings.USUAL_DELIVERY_LIMIT;
    List<Integer> cpus = List.of();
    private final List<TestJob> jobs = new ArrayList<>();

    private static String ownName() {
        String name = System.getProperty("user.name");
        return name.equals("?") ? Long.toString(AgentUser.UID) : name;
    }

    @BeforeAll
    static void buildShepherd() throws Exception {
        Process build = new ProcessBuilder("sh", "src/main/c/build.sh", SHEPHERD.toString())
                .inheritIO()
                .start();
        assertThat(build.waitFor()).isZero();
    }

    @BeforeEach
    void setUp() throws IOException {
        Files.setPosixFilePermissions(top, PosixFilePermissions.fromString("rwxr-xr-x"));
        folder = Files.createDirectory(top.resolve("work")).toRealPath();
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
        spool = top.toRealPath().resolve("spool");
        startAgent();
    }

    /** Every test also shows that an unlisted run leaves neither a process nor a record. */
    @AfterEach
    void tearDown() {
        try {
            jobs.forEach(job -> server.unlist(job.id));
            server.setDown(false);
            until(() -> names(spool.resolve("runs")).equals(List.of("id"))
                    && names(spool.resolve("jobs")).isEmpty());
        } finally {
            agent.close();
        }
    }

    AgentSettings settings() {
        return new AgentSettings(
                "n1",
                spool,
                SHEPHERD,
                top.resolve("home"),
                top.resolve("bin"),
                new TreeMap<>(Map.of("ncpus", "64")),
                remoteFiles(),
                deliveryLimit,
                cpus);
    }

    RemoteFiles remoteFiles() {
        return RemoteFiles.ALL_SHARED;
    }

    void startAgent() {
        server.host = null;
        agent = Agent.start(settings(), server, hooks);
        until(() -> server.host != null);
    }

    void restartAgent() {
        agent.close();
        startAgent();
    }

    TestJob job(String script) {
        TestJob job = new TestJob(new RunId(JobId.of(jobs.size() + 7L), 1), OWNER, server.host.spool(), folder, script);
        jobs.add(job);
        return job;
    }

    TestJob list(TestJob job) {
        server.list(job.listed(), job.launch());
        return job;
    }

    /** Lists a job whose script has {@link #WAIT} in it, and returns once it has got there. */
    TestJob listAndAwaitWaiting(TestJob job) {
        list(job);
        until(() -> exists("waiting") && server.samples.containsKey(job.id));
        return job;
    }

    void release() throws IOException {
        Files.createFile(folder.resolve("go"));
    }

    RunEnd end(TestJob job) {
        until(() -> server.ends.containsKey(job.id));
        return server.ends.get(job.id);
    }

    RunEnd run(TestJob job) {
        return end(list(job));
    }

    /** The job's part on a host that is not its first. */
    TestJob sister() {
        TestJob job = job("echo the script ran here > script-ran");
        job.slots = List.of(
                new Allocation.Slot("n0", null, 0, 0, 0, List.of()),
                new Allocation.Slot("n1", null, 1, 0, 0, List.of(3)));
        job.part = new ListedRun.Part(true, false, "");
        return job;
    }

    StreamReply ask(TestJob job, StreamRequest request) {
        Switchboard.Answer answer = server.ask(job.id, request);
        assertThat(answer.refusal()).isEmpty();
        return answer.reply();
    }

    static char stateOf(long pid) throws IOException {
        String stat = Files.readString(Path.of("/proc/" + pid + "/stat"));
        return stat.charAt(stat.lastIndexOf(')') + 2);
    }

    String read(String name) throws IOException {
        return Files.readString(folder.resolve(name));
    }

    boolean exists(String name) {
        return Files.exists(folder.resolve(name));
    }

    String record(TestJob job) throws IOException {
        return Files.readString(spool.resolve("runs").resolve(job.id.job() + "." + job.id.version()));
    }

    /** A process that has died may stay a zombie where nothing adopts orphans. */
    static boolean isAlive(long pid) {
        try {
            return !Files.readString(Path.of("/proc/" + pid + "/stat")).contains(") Z ");
        } catch (IOException e) {
            return false;
        }
    }

    long pidIn(String file) throws IOException {
        return Long.parseLong(read(file).strip());
    }

    static List<String> names(Path parent) throws IOException {
        try (Stream<Path> files = Files.list(parent)) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }

    static void until(Callable<Boolean> condition) {
        Awaitility.await()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofSeconds(40))
                .until(condition);
    }
}
