package org.millrace.server.port;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.millrace.server.port.PortClaims.Range.SERVERS;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import org.junit.jupiter.api.Test;

class PortClaimsTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    @Test
    void aPortThatWasChosenGoesToNoOtherStartThoughNothingListensYet() throws IOException {
        try (PortClaims first = new PortClaims();
                PortClaims second = new PortClaims()) {
            int port = first.claimAny(SERVERS, 0);

            assertThat(second.claimAny(SERVERS, port)).isNotEqualTo(port);
            assertThat(first.claimAny(SERVERS, port)).isNotEqualTo(port);
            assertThatThrownBy(() -> second.claim(port)).isInstanceOf(BindException.class);
        }
    }

    @Test
    void aPortThatIsListenedOnIsPassedOver() throws IOException {
        try (ServerSocket other = new ServerSocket(0, 1, LOOPBACK);
                PortClaims claims = new PortClaims()) {
            assertThat(claims.claimAny(SERVERS, other.getLocalPort())).isBetween(10_000, 19_999);
        }
    }

    @Test
    void aRestartKeepsItsPortThoughOldConnectionsLinger() throws IOException {
        int port;
        try (PortClaims start = new PortClaims()) {
            port = start.claimAny(SERVERS, 0);
            try (ServerSocket server = new ServerSocket(port, 1, LOOPBACK);
                    Socket client = new Socket(LOOPBACK, port)) {
                server.accept().close();
                assertThat(client.getInputStream().read()).isEqualTo(-1);
            }
        }

        try (PortClaims restart = new PortClaims()) {
            assertThat(restart.claimAny(SERVERS, port)).isEqualTo(port);
        }
    }
}
