package org.millrace.server.metrics;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.millrace.server.events.EventFeed;
import org.millrace.server.http.Callers;

/** Serves metrics in Prometheus's text format, to anyone who may run {@code qstat}. */
public final class MetricsRoute {
    private final Callers callers;
    private final EventFeed events;
    private final Supplier<ServerMetrics> begin;
    private @Nullable ServerMetrics metrics;

    /** @param begin called at the first scrape, so that a server that nobody watches spends nothing on metrics */
    public MetricsRoute(Callers callers, EventFeed events, Supplier<ServerMetrics> begin) {
        this.callers = callers;
        this.events = events;
        this.begin = begin;
    }

    public void addTo(RoutesConfig routes) {
        routes.get("/metrics", this::scrape);
    }

    private void scrape(Context http) {
        // No read barrier: metrics are needed most when Kafka is gone.
        events.latest().config().requireAccess(callers.identify(http));
        http.contentType("text/plain; version=0.0.4; charset=utf-8")
                .result(metrics().scrape());
    }

    private synchronized ServerMetrics metrics() {
        if (metrics == null) {
            metrics = begin.get();
        }
        return metrics;
    }
}
