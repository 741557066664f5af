package org.millrace.server.instance;

import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.KafkaException;
import org.millrace.server.kafka.KafkaAccess;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Aborts the transactions of streams that have dropped out of their groups. They can never commit, and until a broker
 * timed them out, which can take 20 seconds, they would hold up every shard that they wrote to.
 */
public final class AbandonedTransactions implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(AbandonedTransactions.class);
    /** As Kafka Streams makes it: the application, the process's UUID and the thread's number. */
    private static final Pattern TRANSACTIONAL_ID =
            Pattern.compile("(?<process>(?<application>millrace\\..+)-[0-9a-f-]{36})-\\d+");

    private final Admin admin;
    private final AtomicBoolean due = new AtomicBoolean();
    private final ExecutorService worker =
            Executors.newSingleThreadExecutor(task -> new Thread(task, "abandoned-transactions"));

    public AbandonedTransactions(Admin admin) {
        this.admin = admin;
    }

    public void abortSoon() {
        if (!due.getAndSet(true) && !worker.isShutdown()) {
            worker.execute(this::abort);
        }
    }

    private void abort() {
        due.set(false);
        try {
            ListTransactionsOptions open =
                    new ListTransactionsOptions().filterStates(List.of(TransactionState.ONGOING));
            List<String> abandoned = KafkaAccess.await(
                            admin.listTransactions(open).all())
                    .stream()
                    .map(TransactionListing::transactionalId)
                    .filter(id -> isAbandoned(id, this::clientsOf))
                    .toList();
            if (!abandoned.isEmpty()) {
                LOG.info("Aborting the transactions of {}", abandoned);
                KafkaAccess.await(admin.fenceProducers(abandoned).all());
            }
        } catch (KafkaException failure) {
            LOG.warn("Abandoned transactions are left to time out: {}", failure.toString());
        }
    }

    /** @param clientsOf the client ids of an application's members */
    static boolean isAbandoned(String transactionalId, Function<String, List<String>> clientsOf) {
        Matcher id = TRANSACTIONAL_ID.matcher(transactionalId);
        return id.matches()
                && clientsOf.apply(id.group("application")).stream()
                        .noneMatch(client -> client.startsWith(id.group("process")));
    }

    private List<String> clientsOf(String application) {
        return KafkaAccess.await(
                        admin.describeConsumerGroups(List.of(application)).all())
                .values()
                .stream()
                .flatMap(group -> group.members().stream())
                .map(MemberDescription::clientId)
                .toList();
    }

    @Override
    public void close() {
        worker.shutdownNow();
    }
}
