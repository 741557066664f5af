package org.millrace.server.kafka;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;

/** Refuses the few client settings by which a site could undo the cluster's guarantees. All others pass through. */
public final class ClientSettingsCheck {
    /** By which Kafka Streams aims a setting at one of its clients. */
    private static final Pattern CLIENT_PREFIX =
            Pattern.compile("^(producer|admin|((main|restore|global)\\.)?consumer)\\.");

    private static final Map<String, List<String>> SAFE_VALUES = Map.of(
            "acks", List.of("all", "-1"),
            "enable.idempotence", List.of("true"),
            "isolation.level", List.of("read_committed"),
            "processing.guarantee", List.of("exactly_once_v2"),
            "auto.offset.reset", List.of("earliest"),
            "enable.auto.commit", List.of("false"),
            "allow.auto.create.topics", List.of("false"));

    private static final Set<String> OURS = Set.of(
            "application.id",
            "application.server",
            // By these, the transactions of live members are told from abandoned ones.
            "client.id",
            "group.protocol",
            "group.id",
            "group.instance.id",
            "transactional.id",
            "state.dir",
            "partition.assignment.strategy",
            "key.serializer",
            "value.serializer",
            "key.deserializer",
            "value.deserializer",
            "deserialization.exception.handler",
            "default.deserialization.exception.handler",
            "processing.exception.handler",
            "production.exception.handler",
            "default.production.exception.handler");

    private ClientSettingsCheck() {}

    /** @throws UnfitKafkaException naming every such setting */
    public static void require(Properties client) {
        UnfitKafkaException.throwIfAny(client.keySet().stream()
                .map(String::valueOf)
                .sorted()
                .flatMap(
                        key -> faultOf(key, String.valueOf(client.get(key)))
                                .map(fault -> "the client setting " + key + " " + fault)
                                .stream())
                .toList());
    }

    /** In words that follow the setting's name. */
    public static Optional<String> faultOf(String key, String value) {
        String setting = CLIENT_PREFIX.matcher(key).replaceFirst("");
        List<String> safe = SAFE_VALUES.get(setting);
        if (safe != null && !safe.contains(value.strip().toLowerCase(Locale.ROOT))) {
            return Optional.of(
                    "can lose or repeat events if it is %s. Remove it, or set it to %s.".formatted(value, safe.get(0)));
        }
        // Owners learn from a consumer's interceptor when to commit.
        if (OURS.contains(setting) || (setting.equals("interceptor.classes") && !key.startsWith("producer."))) {
            return Optional.of("is one that Millrace must choose itself. Remove it.");
        }
        if (setting.equals("replication.factor") || setting.startsWith("topic.")) {
            return Optional.of("would have no effect, since Millrace creates Kafka Streams' topics itself. "
                    + "Remove it, and change the topics or the brokers' defaults.");
        }
        return Optional.empty();
    }
}
