package org.millrace.tools.servers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.tools.cluster.TestCluster;

/** The server that is running a {@code provision} hook dies, or freezes and comes back. */
class ProvisioningFailoverSlowIT {
    @TempDir
    static Path folder;

    private static ThreeServers servers;
    private static TestCluster cluster;

    /** The first call for each value hangs, once it has noted its own process and its server's. */
    @BeforeAll
    static void start() throws IOException {
        servers = new ThreeServers(folder);
        cluster = servers.cluster;
        Files.writeString(folder.resolve("hook.sh"), """
                #!/bin/sh
                note=%s/$(sed 's/.*"aoe":"\\([a-z]*\\)".*/\\1/')
                [ -e "$note" ] || { echo $$ $PPID > "$note"; exec sleep 200; }
                echo '{"accept": true, "reboot": false}'
                """.formatted(folder));
        cluster.output("qmgr -c 'create hook prov event=provision,alarm=200'");
        cluster.output("qmgr -c 'import hook prov application/x-executable default hook.sh'");
        cluster.output("qmgr -c 'set node n1 provision_enable=true,resources_available.aoe=\"rhel,sles\"'");
    }

    @AfterAll
    static void stop() {
        servers.close();
    }

    @ParameterizedTest
    @CsvSource({"rhel, STOP", "sles, KILL"})
    void anotherServerRepeatsTheCallAndTheFirstIsKilled(String image, String signal) {
        String job = cluster.output("qsub -l select=1:aoe=" + image + " -- /bin/true");
        cluster.await("test -s " + image);
        String[] hookAndServer = cluster.output("cat " + image).split(" ");

        cluster.output("kill -" + signal + " " + hookAndServer[1]);
        try {
            cluster.awaitState(job, "F");
        } finally {
            cluster.run("kill -CONT " + hookAndServer[1]);
        }
        servers.reset();

        assertThat(cluster.output("qstat -xf " + job)).contains("Exit_status = 0", "run_count = 1");
        assertThat(cluster.output("pbsnodes n1")).contains("state = free", "current_aoe = " + image);
        cluster.await("! grep -qs sleep /proc/" + hookAndServer[0] + "/cmdline");
    }
}
