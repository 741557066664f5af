package org.millrace.server.stream;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.util.List;
import java.util.concurrent.Executor;
import org.millrace.ifl.http.Protocol;
import org.millrace.model.access.Identity;
import org.millrace.model.stream.StreamRequest;
import org.millrace.schemas.codec.Families;
import org.millrace.server.http.Callers;
import org.millrace.server.http.JsonBodies;
import org.millrace.server.http.Peer;

/** The routes by which the Java client reaches a running job. No thread waits for the agent. */
public record StreamRoutes(JobStreams streams, Callers callers) {
    public void addTo(RoutesConfig routes) {
        for (Class<?> type : Families.members(List.of(StreamRequest.class))) {
            routes.post(
                    Protocol.STREAMS + type.getSimpleName(), http -> ask(http, type.asSubclass(StreamRequest.class)));
        }
    }

    private void ask(Context http, Class<? extends StreamRequest> type) {
        Identity caller = callers.identify(http);
        StreamRequest request = JsonBodies.read(http, type);
        Executor writers = new Peer(http).executor();
        http.future(() -> streams.ask(caller, request)
                .whenCompleteAsync(
                        (reply, failure) -> {
                            if (failure == null) {
                                // The token may have been revoked meanwhile.
                                var unused = callers.identify(http);
                                http.contentType("application/json")
                                        .result(Protocol.JSON.valueToTree(reply).toString());
                            }
                        },
                        writers));
    }
}
