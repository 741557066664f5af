package org.millrace.tools.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.ifl.ClusterHome;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Futures;
import org.millrace.ifl.call.Submission;
import org.millrace.ifl.http.Courier;
import org.millrace.ifl.http.HttpEndpoint;
import org.millrace.ifl.http.Joining;
import org.millrace.ifl.http.Protocol;
import org.millrace.ifl.http.Route;
import org.millrace.ifl.http.ServerChoice;
import org.millrace.model.access.BearerToken;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.job.JobId;
import org.millrace.model.stream.StreamRequest;
import org.millrace.schemas.envelope.CommandRecord;
import org.millrace.schemas.envelope.CommonCommand;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.link.AgentProtocol;
import org.millrace.schemas.run.AgentGateway;
import org.millrace.schemas.run.HostReport;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.RunList;
import org.millrace.schemas.topic.Topics;
import org.millrace.server.kafka.KafkaAccess;
import org.millrace.tools.cluster.Pty;
import org.millrace.tools.cluster.Shell;
import org.millrace.tools.cluster.TestCluster;
import org.millrace.tools.launcher.daemon.LocalCluster;
import org.millrace.tools.launcher.home.HomeFolder;
import org.millrace.tools.log.ClusterLog;
import org.millrace.tools.node.RemoteGateway;

/** The guards of a real cluster of two servers. */
@Timeout(300)
class SecuritySlowIT {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final String SECRET = "top-secret";

    @TempDir
    static Path folder;

    private static TestCluster cluster;
    private static List<URI> servers;

    @BeforeAll
    static void start() throws IOException {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        cluster = new TestCluster(folder);
        cluster.up("--name head --servers 2 --nodes 1 --ncpus 4 --mem 8gb");
        cluster.output("mkdir -m 1777 work");
        servers = new ClusterHome(cluster.home())
                .localServers().keySet().stream()
                        .map(port -> URI.create("http://127.0.0.1:" + port))
                        .toList();
        assertThat(servers).hasSize(2);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void aMissingExpiredOrRevokedTokenIsRefusedAtEveryServer() {
        for (String path : List.of(
                "/api/v1/calls/HoldJob",
                Protocol.QUERY,
                Protocol.TOKENS,
                Protocol.JOIN,
                AgentProtocol.CONNECT,
                AgentProtocol.CALL,
                AgentProtocol.SWITCHBOARD,
                Protocol.STREAMS + "Peek")) {
            assertThat(cluster.output("curl -s -d '{}' " + servers.get(0) + path))
                    .as(path)
                    .contains("\"status\":401");
        }
        try (Ifl here = Ifl.connect(servers.get(0), cluster.output("millrace token"))) {
            for (int round = 0; round < 10; round++) {
                String token = here.issueToken();
                try (Ifl there = Ifl.connect(servers.get(1), token)) {
                    assertThat(there.status(ObjectKind.QUEUE)).isNotEmpty();
                    here.call(new Call.RevokeTokens(BearerToken.idOf(BearerToken.hash(token)), null, null));
                    assertRefused(PbsError.BAD_CREDENTIAL, round % 2 == 0 ? there::issueToken : there::hostStatus);
                }
            }
            String brief = here.issueToken(Duration.ofSeconds(1));
            for (URI server : servers) {
                cluster.await(curl(brief, server, "server") + " | grep -q '\"status\":401'");
            }
        }
    }

    @Test
    void revokingEndsAnOpenStreamAtTheOtherServerAndNoSecretWasStored() {
        String token = cluster.output("millrace token");
        String id = BearerToken.idOf(BearerToken.hash(token));
        List<Shell.Running> streams = servers.stream()
                .map(server -> cluster.shell().start(curl(token, server, "events")))
                .toList();
        await().atMost(PATIENCE)
                .until(() ->
                        streams.stream().allMatch(stream -> stream.outSoFar().contains("id:")));
        assertThat(cluster.output("millrace token list")).contains(id);

        assertThat(cluster.output("millrace token revoke " + token)).isEqualTo("Revoked 1 token.");

        streams.forEach(stream -> assertThat(stream.finish().out()).contains("event: problem", "revoked"));
        assertThat(cluster.output("millrace token list")).doesNotContain(id);
        String search = "grep -rlF --include='*.log' --include='*.properties' home -e ";
        assertThat(cluster.output(search + BearerToken.hash(token))).contains("broker");
        assertThat(cluster.run(search + token).out()).isEmpty();
    }

    @Test
    void aUserNeitherActsAsAnotherNorReadsTheirScriptOrEnvironment() {
        assumeSeveralUsers();
        String job = cluster.output(
                as("daemon", "echo \"sleep 300 # top-\"secret | KEY=top-$(echo secret) qsub -S /bin/sh -v KEY"));
        cluster.await("grep -rqs " + SECRET + " home/spool");
        assertThat(cluster.output(as("daemon", "qstat -fw " + job))).contains(SECRET);
        String socket = "curl -s --unix-socket "
                + new ClusterHome(cluster.home()).gatewaySocket(servers.get(0).getPort());

        for (String change : List.of("qdel", "qhold", "qalter -N mine", "qsig", "qrerun", "qmsg -O hello")) {
            assertThat(cluster.run(as("nobody", "USER=daemon LOGNAME=daemon " + change + " " + job))
                            .err())
                    .as(change)
                    .contains("Unauthorized");
        }
        assertThat(cluster.run(as("nobody", "qsub -h -u daemon -- /bin/true")).status())
                .isNotZero();
        assertThat(cluster.output(as("nobody", socket + " -H \"Millrace-User: daemon\" http://localhost/api/v1/jobs")))
                .contains("only an agent");
        assertThat(cluster.output(curl(cluster.output("millrace token --user nobody"), servers.get(0), "jobs")
                        + " -H 'Millrace-User: daemon'"))
                .contains("only an agent");
        for (String read : List.of(
                "qstat -fw",
                "qstat -f -F json",
                "tracejob " + job,
                socket + " http://localhost/api/v1/jobs/" + job,
                socket + " \"http://localhost/api/v1/events?from=start&follow=false\"")) {
            assertThat(cluster.output(as("nobody", read)))
                    .as(read)
                    .contains(job)
                    .doesNotContain(SECRET);
        }
        assertThat(cluster.run(as("nobody", "grep -rls " + SECRET + " ../home")).out())
                .isEmpty();
        cluster.output(as("daemon", "qdel " + job));
    }

    @Test
    void aUserReachesNeitherTheOutputNorTheTasksOfAnothersJob() {
        assumeSeveralUsers();
        String job = cluster.output(as("daemon", "echo \"echo private; sleep 300\" | qsub -S /bin/sh"));
        cluster.await(as("daemon", "qpeek " + job + " | grep -q private"));
        cluster.output("echo n1 > work/nodes; chmod 644 work/nodes");
        String inside = "PBS_JOBID=" + job + " PBS_RUN_VERSION=1 PBS_NODEFILE=nodes ";

        assertThat(cluster.output(as("daemon", inside + "pbsdsh -- id -un"))).isEqualTo("daemon");
        for (String line : List.of("qpeek " + job, inside + "pbsdsh id", inside + "pbs_tmrsh n1 id")) {
            Shell.Result refused = cluster.run(as("nobody", line));
            assertThat(refused.err()).as(line).contains("Unauthorized");
            assertThat(refused.out()).as(line).isEmpty();
        }
        assertThat(cluster.output("qpeek " + job)).isEqualTo("private");
        assertThat(cluster.run("cd work; " + inside + "pbsdsh id").err()).contains("only its owner");
        assertThat(cluster.run(as("nobody", "cat ../home/spool/n1/jobs/" + job.replace("head", "1") + "/stdout"))
                        .err())
                .contains("Permission denied");
        cluster.output(as("daemon", "qdel " + job));
    }

    @Test
    void neitherAnotherUserNorAManagerReachesAJobsTerminal() throws IOException {
        assumeSeveralUsers();
        try (Pty terminal = new Pty(cluster.shell(), as("daemon", "qsub -I -S /bin/sh"))) {
            String job = terminal.await("job (\\S+) ready");
            terminal.type("stat -c mode=%a,%U $(tty)\r");
            terminal.await("mode=6[02]0,daemon");

            for (String user : List.of(" --user nobody", "")) {
                try (Ifl other = Ifl.connect(servers.get(0), cluster.output("millrace token" + user))) {
                    for (StreamRequest request : List.of(
                            new StreamRequest.ReadTerminal(job, "other", 0),
                            new StreamRequest.WriteTerminal(job, "other", 0, new byte[] {'x'}, 24, 80))) {
                        assertRefused(PbsError.UNAUTHORIZED, () -> Futures.join(other.stream(request)));
                    }
                }
            }
            terminal.type("exit\r");
            terminal.await("modes restored");
        }
    }

    @Test
    void aUserNeitherReadsTheServersSecretsNorReachesTheBroker() throws IOException {
        assumeSeveralUsers();
        Properties client = new Properties();
        client.load(new StringReader(cluster.output("millrace kafka-config --java")));
        String login = client.getProperty("sasl.jaas.config");
        String password = login.replaceFirst(".*password=\"(.*)\".*", "$1");

        assertThat(cluster.output("grep -rls " + password + " home")).isNotEmpty();
        assertThat(cluster.run(as("nobody", "grep -rls " + password + " ../home"))
                        .out())
                .isEmpty();
        for (String closed : List.of("broker", "stores", "logs")) {
            assertThat(cluster.output("find home/" + closed + " -type f")).isNotEmpty();
            assertThat(cluster.run(as("nobody", "find ../home/" + closed + " -type f -readable"))
                            .out())
                    .isEmpty();
        }
        assertThat(cluster.run(as("nobody", "millrace kafka-config")).err()).contains("only a manager");
        client.setProperty("sasl.jaas.config", login.replace(password, "wrong"));
        try (KafkaAccess stranger = new KafkaAccess(client)) {
            assertThatThrownBy(() ->
                            KafkaAccess.await(stranger.admin().listTopics().names()))
                    .isInstanceOf(SaslAuthenticationException.class);
        }
    }

    @Test
    void anAgentSpeaksForItsHostsUsersAndNobodyElse() {
        assumeSeveralUsers();
        String invitation = cluster.output("millrace token --join login1,login2");
        assertRefused(PbsError.UNAUTHORIZED, () -> join(invitation, "login3"));
        assertThat(cluster.output(curl(invitation, servers.get(0), "jobs"))).contains("only for joining");
        String credential = join(invitation, "login1");
        assertRefused(PbsError.BAD_CREDENTIAL, () -> join(invitation, "login2"));
        assertThat(cluster.output(curl(credential, servers.get(0), "jobs"))).contains("only for a user");

        try (Courier agent = new Courier(Route.to(servers, credential))) {
            Submission held = Submission.ofScript("true").withAttribute("Hold_Types", "u");
            String job = userOf(agent, "daemon").submit(held);

            assertThat(cluster.output("qstat -f " + job)).contains("Job_Owner = daemon@login1");
            assertRefused(PbsError.UNAUTHORIZED, () -> userOf(agent, "root").deleteJob(job));
            assertRefused(PbsError.BAD_USER, () -> userOf(agent, "root").submit(held));
            assertRefused(PbsError.BAD_USER, () -> userOf(agent, "0").submit(held));
            userOf(agent, "daemon").deleteJob(job);
        }
    }

    @Test
    void anAgentGetsOnlyItsOwnRunsAndLosesItsLinkWhenRevoked() throws InterruptedException {
        String credential = join(cluster.output("millrace token --join 'far*' --reusable"), "far1");
        String job = cluster.output("qsub -l select=1:host=n1 -- /bin/sleep 300");
        cluster.awaitState(job, "R");

        try (Courier agent = new Courier(Route.to(servers, credential))) {
            RunId run = new RunId(JobId.of(Long.parseLong(job.replaceFirst("\\..*", ""))), 1);
            assertRefused(PbsError.UNAUTHORIZED, () -> new RemoteGateway(agent).connect(reportOf("n1")));
            AgentGateway.Connection line = new RemoteGateway(agent).connect(reportOf("far1"));
            RunList runs = line.awaitRuns(-1);
            assertThat(runs.runs()).isEmpty();
            assertThat(line.launch(run)).isEmpty();

            cluster.output("millrace token revoke --host far1");

            assertRefused(PbsError.BAD_CREDENTIAL, () -> line.awaitRuns(runs.revision()));
            assertRefused(PbsError.BAD_CREDENTIAL, () -> new RemoteGateway(agent).connect(reportOf("far1")));
        } finally {
            cluster.output("qdel " + job + "; qmgr -c 'delete node far1'");
        }
    }

    @Test
    void aUserOverTheRateIsSlowedOrToldToRetryWhileOthersAreServed() {
        assumeSeveralUsers();
        String flooder = cluster.output("millrace token --user bin");
        String other = cluster.output("millrace token --user daemon");
        cluster.output("qmgr -c 'set server max_user_read_rate=1,max_user_change_rate=2'");
        try {
            String atOnce = " --parallel --parallel-immediate";
            Shell.Running flood = cluster.shell().start(curl(flooder, servers.get(0), "queues?limit=[1-45]") + atOnce);
            await().atMost(PATIENCE).until(() -> flood.outSoFar().contains("max_user_read_rate"));
            assertThat(cluster.output(curl(other, servers.get(0), "queues"))).contains("workq");
            try (Ifl patient = Ifl.connect(servers.get(0), flooder)) {
                assertThat(patient.status(ObjectKind.QUEUE)).isNotEmpty();
            }
            assertThat(flood.finish().out()).contains("workq", "\"status\":429");

            assertThat(cluster.output(as("sys", "seq 60 | xargs -P 60 -I{} qsub -h -- /bin/true"))
                            .lines())
                    .hasSize(60)
                    .doesNotHaveDuplicates();
        } finally {
            cluster.output(
                    "qmgr -c 'unset server max_user_read_rate,max_user_change_rate'; qselect -u sys | xargs -r qdel");
        }
    }

    @Test
    void connectionsOverTheCapAreClosedAndTheServersAccountStillGetsIn() throws IOException {
        String health = "curl -sf " + servers.get(0) + "/health";
        for (String limit : List.of("max_client_connections", "max_connections")) {
            cluster.output("qmgr -c 'set server " + limit + "=3'");
            List<Socket> open = new ArrayList<>();
            try {
                await().atMost(PATIENCE).until(() -> {
                    open.add(new Socket(
                            InetAddress.getLoopbackAddress(), servers.get(0).getPort()));
                    return open.size() >= 3 && cluster.run(health).status() != 0;
                });
                cluster.output("curl -sf http://localhost/health --unix-socket "
                        + new ClusterHome(cluster.home())
                                .gatewaySocket(servers.get(0).getPort()));
            } finally {
                for (Socket socket : open) {
                    socket.close();
                }
            }
            cluster.await(health);
            cluster.output("qmgr -c 'unset server " + limit + "'");
        }
    }

    @Test
    void garbageOnEveryCommandTopicStopsNothing() throws IOException {
        List<ShardId> shards = Layout.DEFAULT.allShards();
        int written = 0;
        try (ClusterLog log = ClusterLog.of(new LocalCluster(new HomeFolder(new ClusterHome(cluster.home()))))) {
            for (ShardId shard : shards) {
                byte[] sound =
                        log.wire().commands(shard).encode(new CommandRecord(null, true, new CommonCommand.Tick()));
                byte[] unknownSchema = {0, 127, 0, 0, 0, 1};
                byte[] hugeLength = Arrays.copyOf(sound, 16);
                Arrays.fill(hugeLength, 5, 15, (byte) 0xfe);
                for (byte[] garbage : Arrays.asList(
                        "rubbish".getBytes(UTF_8),
                        new byte[0],
                        null,
                        unknownSchema,
                        Arrays.copyOf(sound, 5),
                        hugeLength)) {
                    log.kafka()
                            .write(Topics.commands(shard), shard.number(), "garbage", garbage)
                            .join();
                    written++;
                }
            }
        }

        cluster.await("test $(millrace dead-letters | grep -c '^[0-9]') = " + written);
        assertThat(cluster.output("qsub -W block=true -- /bin/true && qmgr -c 'set node n1 comment=well'"))
                .contains(".head");
    }

    private static void assumeSeveralUsers() {
        assumeTrue(
                cluster.run(as("nobody", "qstat -B")).status() == 0, "needs root, and a checkout that others can read");
    }

    /** @param line with no single quotes */
    private static String as(String user, String line) {
        return "cd work && setpriv --reuid " + user + " --regid $(id -g " + user + ") --init-groups sh -c '" + line
                + "'";
    }

    private static String curl(String token, URI server, String path) {
        return "curl -sN -H 'Authorization: Bearer " + token + "' '" + server + "/api/v1/" + path + "'";
    }

    private static String join(String invitation, String host) {
        return Joining.join(Route.to(servers, invitation), host, PATIENCE);
    }

    private static Ifl userOf(Courier agent, String user) {
        return new Ifl(
                HttpEndpoint.vouchingFor(user, agent, ServerChoice.ANY, PATIENCE),
                UUID.randomUUID().toString());
    }

    private static HostReport reportOf(String host) {
        return new HostReport(host, "start", "spool", 1, new TreeMap<>(Map.of("ncpus", "0")));
    }

    private static void assertRefused(PbsError error, ThrowingCallable request) {
        assertThatThrownBy(request)
                .isInstanceOfSatisfying(
                        PbsException.class,
                        refusal ->
                                assertThat(refusal.error()).as(refusal.advice()).isEqualTo(error));
    }
}
