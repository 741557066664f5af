package org.millrace.server.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.NotEnoughReplicasException;
import org.junit.jupiter.api.Test;
import org.millrace.schemas.envelope.ShardId;

class ProvenEndsTest {
    private static final TopicPartition CHANGELOG = new TopicPartition(Owners.changelog(ShardId.ADMISSION), 0);
    private static final TopicPartition OTHER = new TopicPartition("millrace.admission.events", 0);
    private static final long STALE_END = 81;

    private final Admin deposedLeader = (Admin) Proxy.newProxyInstance(
            Admin.class.getClassLoader(), new Class<?>[] {Admin.class}, (proxy, method, arguments) -> {
                var stale = KafkaFuture.completedFuture(new ListOffsetsResultInfo(STALE_END, -1, Optional.empty()));
                return new ListOffsetsResult(Map.of(CHANGELOG, stale, OTHER, stale));
            });

    @Test
    void aChangelogEndsAfterTheMarkWhateverABrokerSays() throws Exception {
        Admin admin = new ProvenEnds(log -> CompletableFuture.completedFuture(137L)).around(deposedLeader);
        Map<TopicPartition, OffsetSpec> end = Map.of(CHANGELOG, OffsetSpec.latest());

        assertThat(offset(admin.listOffsets(end), CHANGELOG)).isEqualTo(138);
        assertThat(offset(admin.listOffsets(end, new ListOffsetsOptions()), CHANGELOG))
                .isEqualTo(138);
    }

    @Test
    void noEndIsGivenWhileTheMarkCannotBeWritten() {
        Admin admin = new ProvenEnds(log -> CompletableFuture.failedFuture(new NotEnoughReplicasException()))
                .around(deposedLeader);

        assertThatThrownBy(() -> offset(admin.listOffsets(Map.of(CHANGELOG, OffsetSpec.latest())), CHANGELOG))
                .hasCauseInstanceOf(NotEnoughReplicasException.class);
    }

    @Test
    void otherQuestionsWriteNothing() throws Exception {
        Admin admin = new ProvenEnds(log -> {
                    throw new AssertionError("wrote to " + log);
                })
                .around(deposedLeader);

        assertThat(offset(admin.listOffsets(Map.of(OTHER, OffsetSpec.latest())), OTHER))
                .isEqualTo(STALE_END);
        assertThat(offset(admin.listOffsets(Map.of(CHANGELOG, OffsetSpec.earliest())), CHANGELOG))
                .isEqualTo(STALE_END);
    }

    private static long offset(ListOffsetsResult result, TopicPartition partition) throws Exception {
        return result.partitionResult(partition).get().offset();
    }
}
