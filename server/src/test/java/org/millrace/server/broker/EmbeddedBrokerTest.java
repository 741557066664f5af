package org.millrace.server.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.server.port.PortClaims;

class EmbeddedBrokerTest {
    @TempDir
    Path folder;

    @Test
    void keepsItsDataWhenItsPortsAreTakenWhileItIsDown() throws Exception {
        try (EmbeddedBroker broker = EmbeddedBroker.start(folder);
                Admin admin = Admin.create(broker.clientSettings())) {
            admin.createTopics(List.of(new NewTopic("kept", 1, (short) 1)))
                    .all()
                    .get();
        }
        BrokerAccess before = access();
        InetAddress loopback = InetAddress.getLoopbackAddress();

        try (ServerSocket clients = new ServerSocket(before.port(), 1, loopback);
                ServerSocket controller = new ServerSocket(before.controllerPort(), 1, loopback);
                EmbeddedBroker broker = EmbeddedBroker.start(folder);
                Admin admin = Admin.create(broker.clientSettings())) {
            assertThat(broker.clientSettings().getProperty("bootstrap.servers"))
                    .doesNotEndWith(":" + clients.getLocalPort())
                    .doesNotEndWith(":" + controller.getLocalPort());
            assertThat(admin.listTopics().names().get()).containsExactly("kept");
            assertRefusesAWrongSecret(broker);
        }
    }

    @Test
    void remembersPortsAndSecretForItsOwnerOnly() throws Exception {
        assertThat(access()).isEqualTo(access());
        assertThat(Files.getPosixFilePermissions(folder.resolve("access.properties")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void leavesItsPortsToAClusterThatIsAboutToListenOnThem() throws Exception {
        BrokerAccess before = access();

        try (PortClaims other = new PortClaims()) {
            other.claim(before.port());
            other.claim(before.controllerPort());
            BrokerAccess after = access();

            assertThat(List.of(after.port(), after.controllerPort()))
                    .doesNotContain(before.port(), before.controllerPort());
        }
    }

    private BrokerAccess access() throws IOException {
        try (PortClaims claims = new PortClaims()) {
            return BrokerAccess.claim(folder, claims);
        }
    }

    private static void assertRefusesAWrongSecret(EmbeddedBroker broker) {
        Properties settings = broker.clientSettings();
        settings.setProperty("sasl.jaas.config", new BrokerAccess(0, 0, "wrong").login() + ";");
        try (Admin stranger = Admin.create(settings)) {
            assertThatThrownBy(() -> stranger.listTopics().names().get())
                    .hasCauseInstanceOf(SaslAuthenticationException.class);
        }
    }
}
