package org.millrace.tools.launcher.daemon;

import java.net.URI;
import java.util.Properties;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The settings with which another program reads a cluster's topics, as a properties file. */
public final class KafkaClientConfig {
    private static final Pattern CREDENTIAL = Pattern.compile("\\b(username|password)=\"([^\"]*)\"");

    private KafkaClientConfig() {}

    /** Java's clients take the credentials as a JAAS entry. librdkafka, under kcat and Confluent's clients, does not. */
    public static String print(Properties client, URI registry, boolean forJava) {
        SortedMap<String, String> settings = new TreeMap<>();
        client.stringPropertyNames().forEach(name -> settings.put(name, client.getProperty(name)));
        String login = forJava ? null : settings.remove("sasl.jaas.config");
        Matcher credential = CREDENTIAL.matcher(login == null ? "" : login);
        while (credential.find()) {
            settings.put("sasl." + credential.group(1), credential.group(2));
        }
        // Records of a transaction that was aborted never happened.
        settings.put("isolation.level", "read_committed");
        settings.put("schema.registry.url", registry.toString());
        return settings.entrySet().stream()
                .map(setting ->
                        setting.getKey() + "=" + (forJava ? escaped(setting.getValue()) : setting.getValue()) + "\n")
                .collect(Collectors.joining());
    }

    /** Java reads a properties file as Latin-1, and takes backslashes out. A password must come through whole. */
    private static String escaped(String value) {
        return value.replace("\\", "\\\\")
                .chars()
                .mapToObj(letter -> letter < 0x7f ? Character.toString(letter) : "\\u%04x".formatted(letter))
                .collect(Collectors.joining());
    }
}
