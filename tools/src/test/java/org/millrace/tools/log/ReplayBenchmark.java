package org.millrace.tools.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.model.access.Identity;
import org.millrace.owner.MemoryShard;
import org.millrace.owner.Outcome;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.CommandRecord;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.node.NodeCommand;
import org.millrace.schemas.registry.MemoryRegistry;
import org.millrace.schemas.run.HostReport;
import org.millrace.schemas.run.RunEnd;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.Usage;
import org.millrace.schemas.topic.Topics;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.broker.EmbeddedBroker;
import org.millrace.server.kafka.ClusterTopics;
import org.millrace.server.kafka.KafkaAccess;
import org.millrace.server.kafka.Owners;
import org.millrace.server.payload.Payloads;
import org.millrace.server.replay.Replay;

/**
 * Measures replay on a real broker, over the whole lives of {@code -Djobs} jobs as the real owners decide them. It is
 * not part of the build: {@code mvn test -pl tools -am -Dtest=ReplayBenchmark -Dsurefire.failIfNoSpecifiedTests=false}.
 */
class ReplayBenchmark {
    private static final int JOBS = Integer.getInteger("jobs", 50_000);
    private static final Layout LAYOUT = Layout.DEFAULT;
    private static final Identity USER = new Identity("ada", "head", List.of("staff"));

    private final Wire wire = new Wire(new MemoryRegistry());
    private final Map<ShardId, MemoryShard<?>> shards = new HashMap<>();
    private final Map<ShardId, List<byte[]>> events = new HashMap<>();
    private final Queue<Outcome.Message> messages = new ArrayDeque<>();
    private Instant now = Instant.now();

    @Test
    void replay(@TempDir Path folder) {
        runJobs();
        shards.clear();
        try (EmbeddedBroker broker = EmbeddedBroker.start(folder);
                KafkaAccess kafka = new KafkaAccess(broker.clientSettings())) {
            ClusterTopics.ensure(kafka.admin(), LAYOUT);
            long written = store(kafka);
            long start = System.nanoTime();

            try (Replay replay = new Replay(kafka, wire, LAYOUT.allShards(), progress -> {})) {
                System.out.printf(
                        "%d events of %d jobs: %.0f a second%n",
                        written, JOBS, written * 1e9 / (System.nanoTime() - start));
                assertThat(replay.eventsApplied()).isEqualTo(written);
            }
        }
    }

    private long store(KafkaAccess kafka) {
        List<CompletableFuture<Long>> writes = new ArrayList<>();
        events.forEach((shard, records) ->
                records.forEach(bytes -> writes.add(kafka.write(Topics.events(shard), shard.number(), "", bytes))));
        writes.forEach(CompletableFuture::join);
        events.clear();
        return writes.size();
    }

    private void runJobs() {
        LAYOUT.allShards().forEach(id -> shards.put(id, new MemoryShard<>(Owners.of(id.kind()), id, LAYOUT)));
        decide(Address.ADMISSION, new CommandRecord(origin("start"), true, new AdmissionCommand.Initialize("head")));
        HostReport report = new HostReport("n1", "boot", "spool", 4, new TreeMap<>(Map.of("ncpus", "4", "mem", "8gb")));
        decide(Address.node("n1"), new CommandRecord(null, true, new NodeCommand.AgentHeard("n1", report, true)));
        for (int job = 0; job < JOBS; job++) {
            now = now.plusMillis(10);
            Origin origin = origin(UUID.randomUUID().toString());
            AdmissionCommand.Submit submit = new AdmissionCommand.Submit(
                    new TreeMap<>(Map.of("Job_Name", "job-" + job)),
                    List.of(new TreeMap<>(Map.of("ncpus", "1", "mem", "1gb", "walltime", "600"))),
                    "/home/ada",
                    Payloads.newName(USER.user(), origin.requestId()));
            decide(Address.ADMISSION, new CommandRecord(origin, false, submit));
        }
    }

    private Origin origin(String requestId) {
        return new Origin(USER, requestId, now.plusSeconds(60));
    }

    private void decide(Address to, CommandRecord command) {
        post(to, command);
        while (!messages.isEmpty()) {
            Outcome.Message message = messages.remove();
            Outcome outcome = shards.get(message.to()).handle(message.record(), now);
            messages.addAll(outcome.messages());
            for (EventRecord event : outcome.events()) {
                events.computeIfAbsent(message.to(), id -> new ArrayList<>())
                        .add(wire.events(message.to()).encode(event));
                if (event.event() instanceof JobEvent.Started started) {
                    end(new RunId(started.job(), started.runVersion()));
                }
            }
        }
    }

    private void end(RunId run) {
        RunEnd end = new RunEnd(run, RunEnd.Outcome.EXITED, 0, now, new Usage(1, 10, 5, 2048, 4096), true, "");
        post(Address.job(run.job().number()), new CommandRecord(null, true, new JobCommand.EndRun("n1", end)));
    }

    private void post(Address to, CommandRecord command) {
        messages.add(new Outcome.Message(LAYOUT.shardOf(to), to.key(), command));
    }
}
