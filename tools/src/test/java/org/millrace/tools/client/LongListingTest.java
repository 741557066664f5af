package org.millrace.tools.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.http.Protocol;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.resource.ValueType;
import org.millrace.model.status.Attribute;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;

/** The client against a stand-in server, whose listing is longer than any that is held whole. */
class LongListingTest {
    private static final int LONG = 2_000;
    private static final Query JOBS = Query.all(ObjectKind.JOB);
    private static final List<Listing.Missing> MISSING = List.of(new Listing.Missing("7", PbsError.UNKNOWN_JOB));

    private final CountDownLatch mayEnd = new CountDownLatch(1);
    private HttpServer server;
    private volatile String ending = "]}";

    @BeforeEach
    void serve() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext(Protocol.QUERY, this::list);
        server.start();
    }

    @AfterEach
    void stop() {
        mayEnd.countDown();
        server.stop(0);
    }

    @Test
    void itIsReadWhileItArrivesAndAskedForAgainForASecondReading() {
        try (Ifl pbs = connect()) {
            Listing listing = pbs.query(JOBS);
            Iterator<Status> jobs = listing.found().iterator();

            assertThat(listing.missing()).isEqualTo(MISSING);
            assertThat(jobs.next()).isEqualTo(job(0));
            mayEnd.countDown();
            assertThat(jobs).toIterable().hasSize(LONG - 1).endsWith(job(LONG - 1));
            assertThat(listing.found().iterator()).toIterable().hasSize(LONG);
        }
    }

    @Test
    void oneThatBreaksOffIsAnOutageAndNotAShortList() {
        ending = "";
        mayEnd.countDown();
        try (Ifl pbs = connect()) {
            Listing listing = pbs.query(JOBS);

            assertThatThrownBy(() -> listing.found().forEach(job -> {}))
                    .isInstanceOfSatisfying(
                            PbsException.class,
                            failure -> assertThat(failure.error()).isEqualTo(PbsError.UNAVAILABLE));
        }
    }

    private Ifl connect() {
        return Ifl.connect(URI.create("http://127.0.0.1:" + server.getAddress().getPort()), "token");
    }

    private static Status job(int number) {
        return new Status(number + ".head", List.of(new Attribute("comment", "x".repeat(4000), ValueType.STRING)));
    }

    private void list(HttpExchange exchange) throws IOException {
        exchange.sendResponseHeaders(200, 0);
        try (Writer out = new OutputStreamWriter(exchange.getResponseBody(), UTF_8)) {
            out.write("{\"missing\":" + Protocol.JSON.writeValueAsString(MISSING) + ",\"found\":[");
            for (int number = 0; number < LONG; number++) {
                out.write((number == 0 ? "" : ",") + Protocol.JSON.writeValueAsString(job(number)));
            }
            out.flush();
            mayEnd.await();
            out.write(ending);
        } catch (InterruptedException interrupted) {
            throw new IOException(interrupted);
        }
    }
}
