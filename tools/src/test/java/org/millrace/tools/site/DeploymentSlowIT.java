package org.millrace.tools.site;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.model.Version;

/** Two hosts that share no file, set up from the tarball by the deployment page's own commands. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@SuppressWarnings("NullAway.Init")
class DeploymentSlowIT {
    private static final Path PAGE = Path.of("../docs/deployment.md");
    private static final Path TARBALL = Path.of("target/millrace-" + Version.MILLRACE + ".tar.gz");

    private final Map<String, Host> hosts = new HashMap<>();
    private final Map<String, Host.Run> daemons = new HashMap<>();
    private Host head;
    private Host node;

    @BeforeAll
    void followThePage(@TempDir Path scratch) throws Exception {
        String probe = String.join(" ", Host.UNSHARE) + " sh -c 'ip link add type veth && mount -t tmpfs none /run"
                + " && mkdir /run/a /run/b && mount -t overlay -o lowerdir=/etc,upperdir=/run/a,workdir=/run/b none /etc'";
        assumeTrue(succeeds(probe), "namespaces with veth and overlay mounts are not allowed here; they need root");
        assumeTrue(succeeds("test -x /usr/sbin/sshd && command -v scp"), "OpenSSH's server and scp are not installed");
        Path keys = Files.createDirectory(scratch.resolve("keys"));
        assertThat(succeeds(
                        "cd " + keys + " && for key in root alice host; do ssh-keygen -qt ed25519 -N '' -f $key; done"))
                .isTrue();
        head = new Host("head", keys, TARBALL.toAbsolutePath(), scratch);
        hosts.put("head", head);
        node = new Host("n1", keys, TARBALL.toAbsolutePath(), scratch);
        hosts.put("n1", node);
        head.connect("192.0.2.1/24", node, "192.0.2.2/24");

        String page = Files.readString(PAGE);
        List<PageStep> steps = PageStep.allIn(page);
        assertThat(steps).hasSize(page.split("```sh\n").length - 1);
        for (PageStep step : steps) {
            for (String host : step.hosts()) {
                follow(step, host);
            }
        }
    }

    private static boolean succeeds(String line) throws Exception {
        return new ProcessBuilder("sh", "-c", line + " >/dev/null").start().waitFor() == 0;
    }

    private void follow(PageStep step, String name) throws IOException {
        Host.Run run = Objects.requireNonNull(hosts.get(name)).start(step.user(), step.script());
        for (String line : step.shown()) {
            run.awaitText(line);
        }
        if (step.staysInForeground()) {
            daemons.put(name, run);
        } else {
            assertThat(run.exitStatus())
                    .as("%s%n%s", step.script(), run.printed())
                    .isZero();
        }
    }

    @AfterAll
    void switchOff() throws IOException {
        for (Host host : hosts.values()) {
            host.close();
        }
    }

    @Test
    void theJobRanOnTheNodeAndItsOutputIsOnlyWhereItWasSubmitted() throws IOException {
        assertThat(head.run("alice", "cat hello.o0 hello.e0")).isEqualTo("Hello from alice on n1");
        assertThat(node.run("alice", "ls")).doesNotContain("hello");
    }

    @Test
    void theOnlyPortOffLoopbackSpeaksOnlyTls() throws IOException {
        String offLoopback = "ss -Hltnp | awk '/java/ && $4 !~ /127.0.0.1/ { print $4 }'";
        assertThat(head.run("root", offLoopback)).matches("\\S*:15001");
        assertThat(node.run("root", "ss -Hltnp")).doesNotContain("java");
        assertThat(node.run("root", "curl -sS --cacert /etc/millrace/servers.crt https://head:15001/ready"))
                .isEqualTo("ready");
        node.refusal("root", "curl -fsS http://head:15001/ready");
    }

    @Test
    void filesAreStagedBothWaysAndTheirNamesStayText() throws IOException {
        String printed = head.run("alice", """
                mkdir -p staging/in staging/results && cd staging
                odd='-a b;$(touch run)`touch run`"'\\''é'
                echo payload > "in/$odd"
                echo 'tr a-z A-Z < input > "x; y.res"; echo done' | qsub -W block=true -j oe -o "./$odd.out" \\
                    -W "stagein=input@head:staging/in/${odd%%\\"*}*" -W "stageout=*.res@head:staging/results/" >/dev/null
                cat "results/x; y.res" "./$odd.out"
                """);

        assertThat(printed).isEqualTo("PAYLOAD\ndone");
        assertThat(head.run("alice", "find . -name run")).isEmpty();
        assertThat(node.run("alice", "find . -name run -o -name input -o -name '*.res' -o -name '.stagein*'"))
                .isEmpty();
    }

    @Test
    void outputThatCannotBeCopiedIsKeptOnTheNode() throws IOException {
        String job = head.run("alice", "qsub -W block=true -j oe -o /nowhere/out -- /bin/echo precious");

        assertThat(head.run("alice", "qstat -xfw " + job))
                .contains("cannot copy to head:/nowhere/out", "is kept in n1:");
        assertThat(node.run("alice", "cat /var/lib/millrace/spool/n1/kept/" + job.replace("head", "1.OU")))
                .isEqualTo("precious");
    }

    @Test
    void theAgentVouchesForItsUsersAndMakesNoManagerOfRoot() throws IOException {
        String job = node.run("alice", "qsub -W block=true -o near.out -- /usr/bin/whoami");

        assertThat(node.run("alice", "cat near.out")).isEqualTo("alice");
        assertThat(head.run("root", "qstat -xf " + job)).contains("Job_Owner = alice@n1");
        assertThat(node.refusal("root", "qmgr -c 'set server scheduling = false'"))
                .contains("Unauthorized Request");
        assertThat(node.refusal("root", "millrace status")).contains("this host has only an agent");
        assertThat(node.run("alice", """
                        curl -sS --cacert /etc/millrace/servers.crt -H "Authorization: Bearer $(millrace token)" \\
                            https://head:15001/api/v1/jobs/""" + job)).contains("alice@n1");
    }

    @Test
    void aLoginNodeServesCommandsAndIsNoNode() throws IOException {
        head.run("root", "millrace token --join login | ssh n1 'umask 077; cat > /etc/millrace/login.token'");
        Host.Run agent = startAgent(node, "login", "servers = https://head:15001\ntls.ca = servers.crt\njobs = false");
        agent.awaitText("Agent login of cluster head is up, and takes no jobs.");

        String asAlice = "export MILLRACE_HOME=/var/lib/login; ";
        assertThat(node.run("alice", asAlice + "qstat -f $(qsub -h -- /bin/true)"))
                .contains("Job_Owner = alice@login");
        assertThat(node.run("alice", asAlice + "pbsnodes -a")).contains("n1").doesNotContain("login");
        assertThat(node.run("root", asAlice + "millrace down")).contains("agent is stopped");
        assertThat(agent.exitStatus()).isEqualTo(143);
    }

    @Test
    void tasksAndPeeksGoThroughTheAgentsOfBothHosts() throws Throwable {
        withANodeOnHead(() -> {
            String job = node.run(
                    "alice", "echo 'pbsdsh -s -- hostname; sleep 600' | qsub -l select=1:host=n1+1:host=alias -j oe");
            node.run("alice", "until qpeek " + job + " | grep -q head; do sleep 0.1; done");

            assertThat(head.run("root", "qpeek " + job)).isEqualTo("n1\nhead");
            assertThat(node.refusal("root", "qpeek " + job)).contains("Unauthorized");
            node.run("alice", "qdel " + job);
        });
    }

    @Test
    void anInteractiveJobReachesATerminalOnAnotherHost() throws IOException {
        assertThat(head.run("alice", "mkfifo keys; script -qc 'qsub -I -- hostname' /dev/null <> keys"))
                .containsPattern("ready\\s+n1\\s+qsub: job \\S+ completed");
    }

    /** Not MPICH: these hosts have only TCP between them, over which it can hang as it ends. */
    @Test
    void openMpiRunsOnBothHostsAsTheManualSetsItUp() throws Throwable {
        assumeTrue(succeeds("command -v mpicc.openmpi"), "Open MPI is not installed");
        withANodeOnHead(() -> {
            String build = "cd && mpicc.openmpi -o mpi_sum /opt/millrace/examples/mpi_sum.c";
            head.run("alice", build);
            node.run("alice", build);

            String printed = head.run("alice", """
                    job=$(qsub -W block=true -l select=2:ncpus=1:mpiprocs=2 -o sum.out -F ./mpi_sum /opt/millrace/examples/openmpi.sh) || true
                    cat sum.out; tracejob $job
                    """);

            assertThat(printed).contains("4 ranks add up to 6", "Job to run tasks on", "Exit_status=0");
        });
    }

    /** Makes the server's host a second node, by its other name. */
    private void withANodeOnHead(Executable test) throws Throwable {
        head.run("root", "scp n1:/etc/millrace/servers.crt /etc/millrace/servers.crt");
        head.run("root", "umask 077; millrace token --join alias > /etc/millrace/alias.token");
        Host.Run agent = startAgent(head, "alias", "servers = https://head:15001\ntls.ca = servers.crt");
        agent.awaitText("is up");
        try {
            test.execute();
            head.run("root", "while pbsnodes alias | grep -q 'jobs = '; do sleep 0.1; done");
        } finally {
            head.run("root", "MILLRACE_HOME=/var/lib/alias millrace down; qmgr -c 'delete node alias'");
        }
    }

    @Test
    void anAgentGivesItsTokenToNoServerThatItCannotVerify() throws IOException {
        Map<String, String> configs = Map.of(
                "untrusting", "servers = https://head:15001",
                "misnamed", "servers = https://alias:15001\ntls.ca = servers.crt");
        for (Map.Entry<String, String> config : configs.entrySet()) {
            node.run("root", "umask 077; echo secret > /etc/millrace/" + config.getKey() + ".token");
            startAgent(node, config.getKey(), config.getValue()).awaitText(":15001 failed: ");
            node.run("root", "MILLRACE_HOME=/var/lib/" + config.getKey() + " millrace down");
        }
    }

    private static Host.Run startAgent(Host host, String name, String lines) throws IOException {
        return host.start("root", """
                cd /etc/millrace
                printf '%%s\\n' 'host = %1$s' 'home = /var/lib/%1$s' 'join-token-file = %1$s.token' '%2$s' > %1$s.conf
                millrace agent --config %1$s.conf
                """.formatted(name, lines));
    }

    @Test
    void aJobOutlivesARestartOfBothDaemonsAndACommandWaitsItOut() throws IOException {
        String job = node.run("alice", "echo 'echo $$ >> starts; until [ -e go ]; do sleep 0.1; done' | qsub");
        node.run("alice", "until [ -s starts ]; do sleep 0.1; done");

        node.run("root", "kill $(cat /var/lib/millrace/locks/agent-n1.lock)");
        head.run("root", "kill $(cat /var/lib/millrace/locks/millrace.lock)");
        assertThat(daemons.values())
                .allSatisfy(daemon -> assertThat(daemon.exitStatus()).isEqualTo(143));
        assertThat(head.run("root", "tail -n 1 /var/lib/millrace/logs/millrace.log"))
                .endsWith("Stopped");
        Host.Run waiting = node.start("alice", "PBS_REQUEST_TIMEOUT=180 qstat -f " + job);
        Host.Run agent = node.start("root", "rm /etc/millrace/join-token; millrace agent");
        agent.awaitText("Waiting for a server");
        head.start("root", "millrace server").awaitText("is up");
        agent.awaitText("is up");

        waiting.awaitText("job_state = R");
        node.run("alice", "touch go; until qstat -xf " + job + " | grep -q 'Exit_status = 0'; do sleep 0.1; done");
        assertThat(node.run("alice", "cat starts")).hasLineCount(1);
    }

    /** The embedded broker demands SASL, so it can stand for a site's own Kafka. */
    @Test
    void aSecondServerReachesKafkaByTheSettingsInItsConfig() throws IOException {
        head.run("root", """
                cd /etc/millrace && umask 077
                printf '%s\\n' 'name = head' 'home = /var/lib/second' 'listen = 127.0.0.1:15002' > second.conf
                millrace kafka-config --java | sed -En 's/^(bootstrap|security|sasl)/kafka.&/p' >> second.conf
                sed 's/password="/&wrong/' second.conf > wrong.conf
                """);
        assertThat(head.refusal("root", "millrace server --config /etc/millrace/wrong.conf"))
                .contains("cannot use the Kafka at", "Authentication failed");

        Host.Run second = head.start("root", "millrace server --config /etc/millrace/second.conf");
        second.awaitText("Server head:15002 of cluster head is up");
        assertThat(head.run("alice", "MILLRACE_HOME=/var/lib/second qstat -x 0"))
                .contains("hello");
        head.run("root", "kill $(cat /var/lib/second/locks/millrace.lock)");
        assertThat(second.exitStatus()).isEqualTo(143);
    }
}
