package org.millrace.server.agents;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.millrace.model.error.PbsError;
import org.millrace.schemas.link.AgentProtocol;
import org.millrace.schemas.link.AgentReply;
import org.millrace.schemas.run.HostReport;
import org.millrace.schemas.run.Switchboard;
import org.millrace.server.http.Callers;
import org.millrace.server.http.JsonBodies;

/** Serves the agents that run in other processes. */
public final class AgentRoutes implements AutoCloseable {
    private static final int LARGEST_BODY_BYTES = 4 << 20;
    private static final long STACK_BYTES = 256 << 10;

    private final AgentHub hub;
    private final Callers callers;
    /** Every agent always has a call waiting here, and these must not use up the threads that serve users. */
    private final ExecutorService waiters = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(null, task, "agent-call", STACK_BYTES);
        thread.setDaemon(true);
        return thread;
    });

    public AgentRoutes(AgentHub hub, Callers callers) {
        this.hub = hub;
        this.callers = callers;
    }

    public void addTo(RoutesConfig routes) {
        routes.post(AgentProtocol.CONNECT, this::connect);
        routes.post(AgentProtocol.CALL, this::call);
        routes.post(AgentProtocol.SWITCHBOARD, this::visit);
    }

    private void connect(Context http) {
        callers.requireKnown(http);
        HostReport report = AgentProtocol.REPORT.fromJson(JsonBodies.readObject(http, JsonBodies.USUAL_BYTES));
        answer(http, callers.requireAgentOf(http, report.host()), () -> {
            hub.connect(report);
            return AgentReply.NOTHING;
        });
    }

    private void call(Context http) {
        callers.requireKnown(http);
        AgentProtocol.Envelope call = AgentProtocol.ENVELOPE.fromJson(JsonBodies.readObject(http, LARGEST_BODY_BYTES));
        Runnable check = callers.requireAgentOf(http, call.host());
        AgentConnection connection = hub.connectionOf(call.host(), call.incarnation());
        answer(http, check, () -> {
            try {
                return call.request().serve(connection);
            } catch (InterruptedException stopping) {
                throw PbsError.UNAVAILABLE.exception();
            }
        });
    }

    private void visit(Context http) {
        callers.requireKnown(http);
        AgentProtocol.Visit visit = AgentProtocol.VISIT.fromJson(JsonBodies.readObject(http, LARGEST_BODY_BYTES));
        Runnable check = callers.requireAgentOf(http, visit.host());
        Switchboard switchboard = hub.switchboards().of(visit.host());
        answer(http, check, () -> {
            if (visit.answer() != null) {
                switchboard.answer(visit.answer());
                return AgentReply.NOTHING;
            }
            try {
                return AgentReply.ofCalls(switchboard.awaitCalls());
            } catch (InterruptedException stopping) {
                throw PbsError.UNAVAILABLE.exception();
            }
        });
    }

    /** @param check fails if the agent's token was revoked while its call waited */
    private void answer(Context http, Runnable check, Supplier<AgentReply> reply) {
        if (waiters.isShutdown()) {
            throw PbsError.UNAVAILABLE.exception();
        }
        http.future(() -> CompletableFuture.runAsync(
                () -> {
                    AgentReply given = reply.get();
                    check.run();
                    http.contentType("application/json")
                            .result(AgentProtocol.REPLY.toJson(given).toString());
                },
                waiters));
    }

    /** The agents that are waiting are told to go elsewhere. */
    @Override
    public void close() {
        waiters.shutdownNow();
        try {
            var unused = waiters.awaitTermination(1, TimeUnit.SECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
