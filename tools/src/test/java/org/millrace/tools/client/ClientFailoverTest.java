package org.millrace.tools.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.http.Protocol;

/** The Java client against servers that only play their parts. */
class ClientFailoverTest {
    private final List<HttpServer> servers = new ArrayList<>();
    private final List<String> requestIds = new CopyOnWriteArrayList<>();

    @AfterEach
    void stop() {
        servers.forEach(server -> server.stop(0));
    }

    /** Every server is unready. The first call gets this status, or no answer for 0, and later ones succeed. */
    private URI serverWhoseFirstAnswerIs(int status) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext(Protocol.READY, http -> reply(http, 503, "{}"));
        server.createContext(Protocol.CALLS, http -> {
            requestIds.add(http.getRequestHeaders().getFirst(Protocol.REQUEST_ID) + " at " + http.getLocalAddress());
            if (requestIds.size() > 1) {
                reply(http, 200, "{\"result\":\"\"}");
            } else if (status != 0) {
                reply(http, status, "{\"code\":15001,\"detail\":\"Unknown Job Id\",\"advice\":\"\"}");
            }
        });
        server.start();
        servers.add(server);
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
    }

    private static void reply(HttpExchange http, int status, String body) throws IOException {
        http.sendResponseHeaders(status, body.length());
        http.getResponseBody().write(body.getBytes(UTF_8));
        http.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {503, 0})
    void aChangeThatOneServerCannotAnswerGoesToTheNextUnderTheSameId(int status) throws IOException {
        try (Ifl pbs = Ifl.connect(List.of(serverWhoseFirstAnswerIs(status), serverWhoseFirstAnswerIs(status)), "t")) {
            pbs.deleteJob("7");
        }

        assertThat(requestIds).hasSize(2).doesNotHaveDuplicates();
        assertThat(requestIds.stream().map(request -> request.split(" ")[0]).distinct())
                .hasSize(1);
    }

    @Test
    void aRefusalIsFinal() throws IOException {
        try (Ifl pbs = Ifl.connect(List.of(serverWhoseFirstAnswerIs(404), serverWhoseFirstAnswerIs(404)), "t")) {
            assertThatThrownBy(() -> pbs.deleteJob("7")).hasMessage("Unknown Job Id");
        }

        assertThat(requestIds).hasSize(1);
    }
}
