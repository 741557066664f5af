package org.millrace.schemas.link;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.millrace.schemas.run.AgentGateway.Connection;
import org.millrace.schemas.run.RunEnd;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.Usage;
import org.millrace.schemas.run.UsageSample;

/** A call on an agent's connection, as it travels to a server in another process. */
public sealed interface AgentRequest {
    AgentReply serve(Connection connection) throws InterruptedException;

    record AwaitRuns(long knownRevision) implements AgentRequest {
        @Override
        public AgentReply serve(Connection connection) throws InterruptedException {
            return new AgentReply(connection.awaitRuns(knownRevision), null);
        }
    }

    record FetchLaunch(RunId run) implements AgentRequest {
        @Override
        public AgentReply serve(Connection connection) {
            return new AgentReply(null, connection.launch(run).orElse(null));
        }
    }

    record ReportEnd(RunEnd end) implements AgentRequest {
        @Override
        public AgentReply serve(Connection connection) {
            connection.ended(end);
            return AgentReply.NOTHING;
        }
    }

    record ReportNotices(RunId run, int through) implements AgentRequest {
        @Override
        public AgentReply serve(Connection connection) {
            connection.noticesDelivered(run, through);
            return AgentReply.NOTHING;
        }
    }

    record ReportStop(RunId run, int suspension, Usage usage) implements AgentRequest {
        @Override
        public AgentReply serve(Connection connection) {
            connection.stopped(run, suspension, usage);
            return AgentReply.NOTHING;
        }
    }

    record ReportUsage(List<UsageSample> samples) implements AgentRequest {
        @Override
        public AgentReply serve(Connection connection) {
            Map<RunId, Usage> usage = new HashMap<>();
            samples.forEach(sample -> usage.put(sample.run(), sample.usage()));
            connection.sampled(usage);
            return AgentReply.NOTHING;
        }
    }
}
