package org.millrace.schemas.link;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.millrace.schemas.codec.RecordCodec;
import org.millrace.schemas.run.HostReport;
import org.millrace.schemas.run.Switchboard;

/** What an agent and a server in another process say to each other: plain JSON, posted to these paths. */
public final class AgentProtocol {
    /** Takes a {@link HostReport}. */
    public static final String CONNECT = "/agent/v1/connect";

    /** Takes an {@link Envelope}, at the server that the agent has connected to. */
    public static final String CALL = "/agent/v1/call";

    /** Takes a {@link Visit}, at any server. */
    public static final String SWITCHBOARD = "/agent/v1/switchboard";

    public static final RecordCodec<Visit> VISIT = new RecordCodec<>(Visit.class, "Visit", Map.of());
    public static final RecordCodec<HostReport> REPORT = new RecordCodec<>(HostReport.class, "HostReport", Map.of());
    public static final RecordCodec<Envelope> ENVELOPE = new RecordCodec<>(Envelope.class, "Envelope", Map.of());
    public static final RecordCodec<AgentReply> REPLY = new RecordCodec<>(AgentReply.class, "AgentReply", Map.of());

    /** The host and incarnation name the connection. */
    public record Envelope(String host, String incarnation, AgentRequest request) {}

    /** @param answer null to wait for calls */
    public record Visit(String host, Switchboard.@Nullable Answer answer) {}

    private AgentProtocol() {}
}
