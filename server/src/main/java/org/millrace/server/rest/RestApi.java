package org.millrace.server.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.config.RoutesConfig;
import io.javalin.http.HandlerType;
import java.util.ArrayList;
import java.util.List;
import org.millrace.model.config.ObjectKind;

/** The REST API. Its routes come from the kinds of object, their attribute tables and the calls. */
public final class RestApi implements AutoCloseable {
    static final String ROOT = "/api/v1";

    private final Backend backend;
    private final StateWaits waits = new StateWaits();

    public RestApi(Backend backend) {
        this.backend = backend;
        backend.events().latest().listen(waits);
    }

    static List<Operation> operations() {
        List<Operation> all = new ArrayList<>();
        for (ObjectKind kind : ObjectKind.values()) {
            all.addAll(ReadRoutes.of(kind));
            all.addAll(CallRoutes.of(kind));
            if (!CallRoutes.hasOwnCalls(kind)) {
                all.addAll(ManageRoutes.of(kind));
            }
        }
        all.addAll(List.of(
                SubmitRoute.operation(),
                ReserveRoute.operation(),
                ReadRoutes.trace(),
                WhyRoute.operation(),
                UsageRoute.operation(),
                EventsRoute.operation()));
        all.add(LoadRoute.operation());
        all.addAll(SessionRoutes.operations());
        all.addAll(CallRoutes.generic());
        return all;
    }

    public void addTo(RoutesConfig routes) {
        List<Operation> operations = operations();
        for (Operation operation : operations) {
            routes.addHttpHandler(
                    HandlerType.findOrCreate(operation.method()),
                    ROOT + "/" + operation.path(),
                    http -> operation.handler().handle(new Exchange(http, operation, backend, waits)));
        }
        // It holds nothing of this cluster, so it needs no token.
        routes.get(ROOT + "/openapi.json", http -> {
            var unused = new Parameters(http.queryString(), List.of(), null);
            http.contentType(Operation.JSON)
                    .result(OpenApi.of(operations).toString().getBytes(UTF_8));
        });
    }

    /** Ends the requests that would otherwise go on for long. */
    @Override
    public void close() {
        waits.close();
        backend.streams().close();
    }
}
