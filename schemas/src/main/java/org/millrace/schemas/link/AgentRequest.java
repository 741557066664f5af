package org.millrace.schemas.link;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import org.millrace.schemas.run.AgentGateway.Connection;
import org.millrace.schemas.run.Lookup;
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

    record Gather(RunId run) implements AgentRequest {
        @Override
        public AgentReply serve(Connection connection) {
            connection.gather(run);
            return AgentReply.NOTHING;
        }
    }

    record ReportReady(RunId run) implements AgentRequest {
        @Override
        public AgentReply serve(Connection connection) {
            connection.ready(run);
            return AgentReply.NOTHING;
        }
    }

    record FetchHooks() implements AgentRequest {
        @Override
        public AgentReply serve(Connection connection) {
            return AgentReply.ofHooks(connection.hookDesk().hooks());
        }
    }

    record LookUp(Lookup lookup) implements AgentRequest {
        @Override
        public AgentReply serve(Connection connection) {
            return AgentReply.ofFound(connection.hookDesk().lookUp(lookup));
        }
    }

    record ChangeVnodes(String hook, SortedMap<String, SortedMap<String, String>> changes) implements AgentRequest {
        @Override
        public AgentReply serve(Connection connection) {
            connection.hookDesk().changeVnodes(hook, changes);
            return AgentReply.NOTHING;
        }
    }
}
