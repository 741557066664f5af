package org.millrace.tools.servers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.tools.cluster.TestCluster;

/** Mail through a script that only records it, from three servers that are killed and restarted. */
class MailSlowIT {
    private static final String MAILER = """
            #!/bin/sh
            [ ! -e "$0.busy" ] || { touch "$0.refused"; exit 75; }
            echo "$* $(grep -E '^(Subject|Begun|Execution)' | tr '\\n' ' ')" >>"$0.sent"
            """;

    @TempDir
    Path folder;

    @Test
    void eachLetterIsSentOnce() throws IOException {
        Path mailer = Files.writeString(folder.resolve("mailer"), MAILER);
        try (TestCluster cluster = new TestCluster(folder)) {
            cluster.up("--name head --servers 3 --nodes 1 --ncpus 4");
            cluster.output("qmgr -c 'set server mailer = " + mailer + ", mail_from = pbs@example.org'");

            // The mailer cannot be run yet, so these letters wait through the crash.
            runJobs(cluster, 20);
            cluster.kill();
            cluster.up();
            cluster.output("chmod +x mailer");
            awaitLetters(cluster, 40);

            cluster.kill();
            cluster.output("rm -r home/stores");
            cluster.up();
            cluster.output("millrace replay --verify");
            cluster.output("touch mailer.busy");
            runJobs(cluster, 1);
            cluster.await("rm mailer.refused && rm mailer.busy");
            awaitLetters(cluster, 42);
        }

        assertThat(Files.readAllLines(folder.resolve("mailer.sent")))
                .hasSize(42)
                .doesNotHaveDuplicates()
                .contains(
                        "-f pbs@example.org ada@example.org Subject: PBS JOB 0.head Begun execution ",
                        "-f pbs@example.org ada@example.org Subject: PBS JOB 20.head Execution terminated ");
    }

    private static void runJobs(TestCluster cluster, int count) {
        cluster.output("for i in $(seq " + count + "); do qsub -m be -M ada@example.org -- /bin/true; done");
        cluster.await("test -z \"$(qselect)\"");
    }

    private static void awaitLetters(TestCluster cluster, int count) {
        cluster.await("test $(wc -l <mailer.sent) -ge " + count);
    }
}
