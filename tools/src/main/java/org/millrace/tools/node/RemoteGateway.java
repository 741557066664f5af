package org.millrace.tools.node;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.millrace.ifl.call.Futures;
import org.millrace.ifl.http.Courier;
import org.millrace.ifl.http.Door;
import org.millrace.ifl.http.Posting;
import org.millrace.ifl.http.Protocol;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.schemas.link.AgentProtocol;
import org.millrace.schemas.link.AgentReply;
import org.millrace.schemas.link.AgentRequest;
import org.millrace.schemas.run.AgentGateway;
import org.millrace.schemas.run.AgentGateway.Connection;
import org.millrace.schemas.run.HookDesk;
import org.millrace.schemas.run.HostReport;
import org.millrace.schemas.run.Launch;
import org.millrace.schemas.run.Lookup;
import org.millrace.schemas.run.NodeHooks;
import org.millrace.schemas.run.RunEnd;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.RunList;
import org.millrace.schemas.run.Switchboard;
import org.millrace.schemas.run.Usage;
import org.millrace.schemas.run.UsageSample;

/** The servers, as an agent in a process of its own reaches them. Each connection is to one of them. */
public final class RemoteGateway implements AgentGateway {
    /** A node's shard may have to fail over first. */
    private static final Duration TIME_TO_CONNECT = Duration.ofSeconds(65);

    private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(40);
    private static final Duration HEARTBEAT = Duration.ofSeconds(4);
    private static final Duration HEARTBEAT_PATIENCE = Duration.ofSeconds(10);

    private final Courier courier;

    public RemoteGateway(Courier courier) {
        this.courier = courier;
    }

    @Override
    public Connection connect(HostReport host) {
        Door door = courier.bestDoor();
        Posting report = Posting.of(AgentProtocol.CONNECT, AgentProtocol.REPORT.toJson(host), Map.of(), Duration.ZERO);
        Futures.join(courier.postTo(door, report, TIME_TO_CONNECT));
        return new Line(door, host);
    }

    private final class Line implements Connection, HookDesk {
        private final Door door;
        private final HostReport host;

        Line(Door door, HostReport host) {
            this.door = door;
            this.host = host;
        }

        @Override
        public RunList awaitRuns(long knownRevision) throws InterruptedException {
            try {
                byte[] answer = send(new AgentRequest.AwaitRuns(knownRevision), HEARTBEAT, HEARTBEAT_PATIENCE)
                        .get();
                return requireNonNull(parse(answer).runs());
            } catch (ExecutionException failure) {
                throw failure.getCause() instanceof PbsException refusal ? refusal : new CompletionException(failure);
            }
        }

        @Override
        public Optional<Launch> launch(RunId run) {
            try {
                byte[] answer = Futures.join(send(new AgentRequest.FetchLaunch(run), Duration.ZERO, TIME_TO_ANSWER));
                return Optional.ofNullable(parse(answer).launch());
            } catch (PbsException refusal) {
                // Only a lost script is the job's own fault. Whatever else went wrong must not count as a failed start.
                throw refusal.error() == PbsError.SYSTEM ? refusal : PbsError.UNAVAILABLE.exception();
            }
        }

        @Override
        public void ended(RunEnd end) {
            report(new AgentRequest.ReportEnd(end));
        }

        @Override
        public void noticesDelivered(RunId run, int through) {
            report(new AgentRequest.ReportNotices(run, through));
        }

        @Override
        public void stopped(RunId run, int suspension, Usage usage) {
            report(new AgentRequest.ReportStop(run, suspension, usage));
        }

        @Override
        public void sampled(Map<RunId, Usage> usage) {
            report(new AgentRequest.ReportUsage(usage.entrySet().stream()
                    .map(sample -> new UsageSample(sample.getKey(), sample.getValue()))
                    .toList()));
        }

        @Override
        public void gather(RunId run) {
            report(new AgentRequest.Gather(run));
        }

        @Override
        public void ready(RunId run) {
            report(new AgentRequest.ReportReady(run));
        }

        @Override
        public HookDesk hookDesk() {
            return this;
        }

        @Override
        public NodeHooks hooks() {
            return requireNonNull(ask(new AgentRequest.FetchHooks()).hooks());
        }

        @Override
        public SortedMap<String, SortedMap<String, String>> lookUp(Lookup lookup) {
            return ask(new AgentRequest.LookUp(lookup)).found();
        }

        @Override
        public void changeVnodes(String hook, SortedMap<String, SortedMap<String, String>> changes) {
            var unused = ask(new AgentRequest.ChangeVnodes(hook, changes));
        }

        @Override
        public List<Switchboard> switchboards() {
            return courier.allDoors().stream()
                    .<Switchboard>map(each -> new RemoteSwitchboard(courier, each, host.host()))
                    .toList();
        }

        private AgentReply ask(AgentRequest request) {
            return parse(Futures.join(send(request, Duration.ZERO, TIME_TO_ANSWER)));
        }

        /** The agent repeats a report that is lost, and the heartbeat finds out whether the server is. */
        private void report(AgentRequest report) {
            var unused = send(report, Duration.ZERO, TIME_TO_ANSWER);
        }

        private CompletableFuture<byte[]> send(AgentRequest request, Duration longPoll, Duration patience) {
            JsonNode call =
                    AgentProtocol.ENVELOPE.toJson(new AgentProtocol.Envelope(host.host(), host.incarnation(), request));
            return courier.postTo(door, Posting.of(AgentProtocol.CALL, call, Map.of(), longPoll), patience);
        }
    }

    static AgentReply parse(byte[] answer) {
        return AgentProtocol.REPLY.fromJson(Protocol.parse(answer, JsonNode.class));
    }
}
