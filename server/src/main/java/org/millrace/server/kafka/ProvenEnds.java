package org.millrace.server.kafka;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.internals.KafkaFutureImpl;
import org.apache.kafka.streams.KafkaClientSupplier;
import org.jspecify.annotations.Nullable;
import org.millrace.owner.stream.StreamClients;

/**
 * Tells Kafka Streams where a changelog ends by writing to it.
 *
 * <p>Streams restores a store up to the end offset that it is told. A broker that is cut off from the others goes on
 * giving its old one, and the shard would then decide from a state of the past. Such a broker cannot acknowledge a write.
 */
final class ProvenEnds {
    /** No row has this key, so deleting it changes no store. */
    private static final String UNUSED_KEY = "end-of-changelog";

    private static final int PATIENCE_SECONDS = 20;

    private final Function<TopicPartition, CompletableFuture<Long>> writeMark;

    /** @param writeMark completes with the offset of a record that every in-sync replica has */
    ProvenEnds(Function<TopicPartition, CompletableFuture<Long>> writeMark) {
        this.writeMark = writeMark;
    }

    /** The owners' clients, but for the ends of changelogs. */
    static KafkaClientSupplier clients(KafkaAccess kafka) {
        ProvenEnds ends = new ProvenEnds(log -> kafka.write(log.topic(), log.partition(), UNUSED_KEY, null));
        return new StreamClients() {
            @Override
            public Admin getAdmin(Map<String, Object> settings) {
                return ends.around(super.getAdmin(settings));
            }
        };
    }

    Admin around(Admin admin) {
        return (Admin) Proxy.newProxyInstance(
                Admin.class.getClassLoader(),
                new Class<?>[] {Admin.class},
                (proxy, method, arguments) -> method.getName().equals("listOffsets")
                                && arguments[0] instanceof Map<?, ?> wanted
                                && wanted.entrySet().stream().allMatch(ProvenEnds::isEndOfChangelog)
                        ? endsOf(wanted)
                        : forward(admin, method, arguments));
    }

    private static boolean isEndOfChangelog(Map.Entry<?, ?> wanted) {
        return wanted.getValue() instanceof OffsetSpec.LatestSpec
                && ((TopicPartition) wanted.getKey()).topic().endsWith("-changelog");
    }

    private ListOffsetsResult endsOf(Map<?, ?> wanted) {
        Map<TopicPartition, KafkaFuture<ListOffsetsResultInfo>> ends = new HashMap<>();
        wanted.keySet().stream().map(TopicPartition.class::cast).forEach(log -> ends.put(log, endOf(log)));
        return new ListOffsetsResult(ends);
    }

    private KafkaFuture<ListOffsetsResultInfo> endOf(TopicPartition changelog) {
        KafkaFutureImpl<ListOffsetsResultInfo> end = new KafkaFutureImpl<>();
        var unused = writeMark
                .apply(changelog)
                .orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS)
                .whenComplete((mark, failure) -> {
                    if (failure == null) {
                        end.complete(new ListOffsetsResultInfo(mark + 1, -1, Optional.empty()));
                    } else {
                        end.completeExceptionally(failure);
                    }
                });
        return end;
    }

    private static @Nullable Object forward(Admin admin, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(admin, arguments);
        } catch (InvocationTargetException thrown) {
            throw thrown.getTargetException();
        }
    }
}
