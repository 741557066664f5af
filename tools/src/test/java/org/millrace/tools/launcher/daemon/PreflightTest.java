package org.millrace.tools.launcher.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.Properties;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.millrace.tools.launcher.home.ClusterSettings;

class PreflightTest {
    private HttpServer registry;

    @BeforeEach
    void startARegistryThatWantsAPassword() throws IOException {
        String login = "Basic " + Base64.getEncoder().encodeToString("ada:right".getBytes(UTF_8));
        registry = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        registry.createContext("/subjects", http -> {
            http.sendResponseHeaders(login.equals(http.getRequestHeaders().getFirst("Authorization")) ? 200 : 401, 0);
            http.getResponseBody().write("[]".getBytes(UTF_8));
            http.close();
        });
        registry.start();
    }

    @AfterEach
    void stop() {
        registry.stop(0);
    }

    private ClusterSettings withPassword(String password) {
        Properties values = new Properties();
        values.setProperty(
                "schema-registry",
                "http://ada:" + password + "@127.0.0.1:" + registry.getAddress().getPort());
        return new ClusterSettings(values);
    }

    @Test
    void theRegistryIsAskedWithThePasswordInItsUrl() throws InterruptedException {
        assertThat(Preflight.outsideServices(withPassword("right"))).isEmpty();
    }

    @Test
    void aRefusalDoesNotShowThePassword() {
        assertThatThrownBy(() -> Preflight.outsideServices(withPassword("wrong")))
                .hasMessageContainingAll("answered 401", "correct --schema-registry")
                .hasMessageNotContaining("wrong");
    }
}
