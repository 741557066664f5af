package org.millrace.tools.node;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.call.Futures;
import org.millrace.ifl.http.Courier;
import org.millrace.ifl.http.Door;
import org.millrace.ifl.http.Posting;
import org.millrace.schemas.link.AgentProtocol;
import org.millrace.schemas.run.Switchboard;

/** One server's switchboard, as an agent in a process of its own reaches it. */
record RemoteSwitchboard(Courier courier, Door door, String host) implements Switchboard {
    private static final Duration VISIT = Duration.ofSeconds(4);
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    @Override
    public List<Switchboard.Call> awaitCalls() {
        return RemoteGateway.parse(Futures.join(visit(null, VISIT))).calls();
    }

    @Override
    public void answer(Switchboard.Answer answer) {
        var unused = visit(answer, Duration.ZERO);
    }

    private CompletableFuture<byte[]> visit(Switchboard.@Nullable Answer answer, Duration longPoll) {
        JsonNode visit = AgentProtocol.VISIT.toJson(new AgentProtocol.Visit(host, answer));
        return courier.postTo(
                door,
                Posting.of(AgentProtocol.SWITCHBOARD, visit, Map.of(), longPoll).inLane("switchboard"),
                PATIENCE);
    }
}
