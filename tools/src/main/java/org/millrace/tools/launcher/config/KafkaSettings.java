package org.millrace.tools.launcher.config;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.streams.StreamsConfig;
import org.millrace.model.error.Spelling;
import org.millrace.server.kafka.ClientSettingsCheck;
import org.millrace.tools.launcher.home.ClusterSettings;

/** The Kafka client settings in a config file. Kafka ignores a name that it does not know, so they are checked here. */
final class KafkaSettings {
    static final String PREFIX = "kafka.";
    /** For the settings of a login module or another plug-in, which Kafka's own tables lack. */
    static final String PLUGIN_PREFIX = "kafka-plugin.";

    private static final String BOOTSTRAP = PREFIX + "bootstrap.servers";
    /** Kafka Streams passes such a setting to only one kind of its clients. */
    private static final Pattern CLIENT_KIND = Pattern.compile("^((main\\.|restore\\.)?consumer|producer|admin)\\.");

    private final ConfigFile file;
    private final Map<String, ConfigDef.ConfigKey> known = new HashMap<>();

    private KafkaSettings(ConfigFile file) {
        this.file = file;
        Stream.of(
                        StreamsConfig.configDef(),
                        AdminClientConfig.configDef(),
                        ConsumerConfig.configDef(),
                        ProducerConfig.configDef())
                .forEach(table -> known.putAll(table.configKeys()));
    }

    /** Nothing if the file names no outside Kafka. */
    static Optional<Properties> in(ConfigFile file) {
        Properties client = new Properties();
        KafkaSettings checks = new KafkaSettings(file);
        for (String key : file.keysUnder(PLUGIN_PREFIX)) {
            String name = key.substring(PLUGIN_PREFIX.length());
            client.setProperty(name, file.required(key, value -> harmless(name, value)));
        }
        for (String key : file.keysUnder(PREFIX)) {
            String name = key.substring(PREFIX.length());
            client.setProperty(name, file.required(key, value -> checks.checked(name, harmless(name, value))));
        }
        if (!client.isEmpty() && !file.has(BOOTSTRAP)) {
            throw file.refusal(BOOTSTRAP, "is missing, and the embedded broker takes no Kafka settings");
        }
        return file.optional(BOOTSTRAP, KafkaSettings::addresses).map(addresses -> {
            client.setProperty("bootstrap.servers", addresses);
            return client;
        });
    }

    /** Kafka allows a listener's name before an address, and passes over it. */
    private static String addresses(String value) {
        String plain = value.replaceAll("\\w+://|\\s", "");
        if (!ClusterSettings.isAddressList(plain)) {
            throw ConfigValues.takes("HOST:PORT, or several with commas between", value);
        }
        return plain;
    }

    private static String harmless(String name, String value) {
        ClientSettingsCheck.faultOf(name, value).ifPresent(fault -> {
            throw new IllegalArgumentException(fault);
        });
        return value;
    }

    private String checked(String name, String value) throws IOException {
        // A config provider fills in a variable later, and has settings of its own.
        if (name.startsWith("config.providers")) {
            return value;
        }
        ConfigDef.ConfigKey setting =
                known.getOrDefault(name, known.get(CLIENT_KIND.matcher(name).replaceFirst("")));
        if (setting == null) {
            String nearest = Spelling.suggestion(name, known.keySet());
            throw new IllegalArgumentException("is not a Kafka client setting; "
                    + (nearest.isEmpty() ? "write " + PLUGIN_PREFIX + name + " if it is a plug-in's" : nearest));
        }
        if (!value.contains("${")) {
            check(setting, value);
        }
        return value;
    }

    private void check(ConfigDef.ConfigKey setting, String value) throws IOException {
        if (setting.type == ConfigDef.Type.PASSWORD && !setting.name.endsWith(".certificates")) {
            ConfigValues.secret(file.path());
        }
        try {
            Object parsed = ConfigDef.parseType(setting.name, value, setting.type);
            if (setting.validator != null) {
                setting.validator.ensureValid(setting.name, parsed);
            }
        } catch (ConfigException refused) {
            throw new IllegalArgumentException("is refused by Kafka: " + refused.getMessage(), refused);
        }
    }
}
