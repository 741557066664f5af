package org.millrace.server.http;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.util.concurrent.Executor;
import org.millrace.ifl.http.Protocol;
import org.millrace.model.error.PbsError;
import org.millrace.server.instance.Readiness;

/** Tells anyone, with no token, whether this server lives and whether it is worth asking. */
public final class HealthRoutes {
    private static final String HEALTH = "/health";

    private final Readiness readiness;

    public HealthRoutes(Readiness readiness) {
        this.readiness = readiness;
    }

    public void addTo(RoutesConfig routes) {
        routes.get(HEALTH, http -> http.result("alive\n"));
        routes.get(Protocol.READY, this::ready);
        routes.before(http -> {
            if (!readiness.isServing() && !http.path().equals(HEALTH)) {
                throw PbsError.UNAVAILABLE.exception().advising("this server is starting or stopping");
            }
        });
    }

    private void ready(Context http) {
        Executor writers = new Peer(http).executor();
        http.future(() -> readiness
                .check()
                .thenAcceptAsync(
                        ready -> {
                            if (!ready) {
                                throw PbsError.UNAVAILABLE.exception().advising("Kafka does not answer this server");
                            }
                            http.result("ready\n");
                        },
                        writers));
    }
}
