package org.millrace.server.backup;

import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.millrace.server.kafka.KafkaAccess;

/** An empty topic that is there for as long as a restore is unfinished, so that no server runs on half a history. */
public final class RestoreMark {
    static final String TOPIC = "millrace.restoring";

    private RestoreMark() {}

    public static void refuseIfSet(Admin admin) {
        if (isSet(admin)) {
            throw new BackupException(
                    "a restore into this Kafka is under way, or was cut short. If so, run `millrace restore` again.");
        }
    }

    static boolean isSet(Admin admin) {
        return KafkaAccess.await(admin.listTopics().names()).contains(TOPIC);
    }

    static void set(Admin admin) {
        if (!isSet(admin)) {
            KafkaAccess.await(admin.createTopics(List.of(new NewTopic(TOPIC, Optional.of(1), Optional.empty())))
                    .all());
        }
    }

    static void clear(Admin admin) {
        KafkaAccess.await(admin.deleteTopics(List.of(TOPIC)).all());
    }
}
