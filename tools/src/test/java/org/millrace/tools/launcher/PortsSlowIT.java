package org.millrace.tools.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.millrace.server.port.PortClaims;
import org.millrace.tools.cluster.Shell;
import org.millrace.tools.cluster.TestCluster;

/** Starts that overlap. */
class PortsSlowIT {
    /** A Kafka that never answers holds the start up after it has chosen its port, and before it listens. */
    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void aStartKeepsOthersOffThePortThatItHasChosen(int servers, @TempDir Path folder) throws IOException {
        int port;
        try (PortClaims claims = new PortClaims()) {
            port = claims.claimAny(PortClaims.Range.SERVERS, 0);
        }
        try (ServerSocket silentKafka = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                PortClaims other = new PortClaims()) {
            silentKafka.setSoTimeout(120_000);
            String up = "millrace up --servers %d --port %d --bootstrap 127.0.0.1:%d"
                    .formatted(servers, port, silentKafka.getLocalPort());
            CompletableFuture<Shell.Result> start =
                    CompletableFuture.supplyAsync(() -> new TestCluster(folder).run(up));
            silentKafka.accept().close();

            assertThatThrownBy(() -> other.claim(port)).isInstanceOf(BindException.class);

            assertThat(start.join().err()).contains("no Kafka answers");
            other.claim(port);
        }
    }

    @Test
    void ofTwoStartsInOneHomeTheSecondChangesNothing(@TempDir Path folder) {
        try (TestCluster cluster = new TestCluster(folder)) {
            String up = "millrace up --name head --servers 1 --nodes 0 2>&1";

            assertThat(cluster.output(up + " & " + up + "; wait"))
                    .containsOnlyOnce("Cluster head is up")
                    .containsOnlyOnce("already running");

            String port = cluster.output("sed -n 's/^chosen-port=//p' \"$MILLRACE_HOME/cluster.properties\"");
            assertThat(cluster.status().get("url").asText()).endsWith(":" + port);
        }
    }
}
