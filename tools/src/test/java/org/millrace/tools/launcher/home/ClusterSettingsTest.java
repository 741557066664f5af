package org.millrace.tools.launcher.home;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.tools.LaunchException;
import org.millrace.tools.launcher.daemon.KafkaClientConfig;

class ClusterSettingsTest {
    private static final Properties NEW_CLUSTER = new Properties();

    @Test
    void aNewClusterAndItsNodeAreNamedAfterTheMachine() {
        ClusterSettings settings = ClusterSettings.resolve(NEW_CLUSTER, Map.of(), "login1.example.org");

        assertThat(settings.name()).isEqualTo("login1");
        assertThat(settings.nodes()).containsExactly("login1");
        assertThat(settings.nodeResources()).isEmpty();
    }

    @Test
    void namesSurviveAChangeOfHostName() {
        Properties first =
                ClusterSettings.resolve(NEW_CLUSTER, Map.of(), "3f2a9c").toProperties();

        ClusterSettings second = ClusterSettings.resolve(first, Map.of(), "77be01");

        assertThat(second.name()).isEqualTo("3f2a9c");
        assertThat(second.nodes()).containsExactly("3f2a9c");
    }

    @Test
    void anUnusableHostNameGivesWayToLocalhost() {
        assertThat(ClusterSettings.resolve(NEW_CLUSTER, Map.of(), "(none)").name())
                .isEqualTo("localhost");
    }

    @Test
    void laterOptionsGoOnTopOfRememberedOnes() {
        Properties first = started(Map.of("name", "head", "nodes", "2", "ncpus", "4", "mem", "8G"));

        ClusterSettings second = ClusterSettings.resolve(first, Map.of("nodes", "3"), "host");

        assertThat(second.name()).isEqualTo("head");
        assertThat(second.nodes()).containsExactly("n1", "n2", "n3");
        assertThat(second.nodeResources()).isEqualTo(Map.of("ncpus", "4", "mem", "8gb"));
    }

    @ParameterizedTest
    @CsvSource({
        "name, other, named head",
        "job-shards, 4, has 16 job shards",
        "bootstrap, localhost:9092, left behind",
        "schema-registry, http://localhost, left behind"
    })
    void refusesToPartAClusterFromItsData(String option, String value, String words) {
        Properties first = started(Map.of("name", "head"));

        assertThatThrownBy(() -> ClusterSettings.resolve(first, Map.of(option, value), "host"))
                .isInstanceOf(LaunchException.class)
                .hasMessageContaining(words);
    }

    @Test
    void anOutsideKafkaMayMove() {
        Properties first = started(Map.of("bootstrap", "old:9092"));

        assertThat(ClusterSettings.resolve(first, Map.of("bootstrap", "a:1,[::1]:2"), "host")
                        .bootstrap())
                .contains("a:1,[::1]:2");
    }

    @ParameterizedTest
    @CsvSource({
        "name, a b",
        "name, ''",
        "name, q@x",
        "nodes, -1",
        "nodes, 99999999999",
        "ncpus, 0",
        "ngpus, two",
        "mem, lots",
        "mem, 8",
        "port, 65536",
        "bootstrap, kafka",
        "bootstrap, 'a:1,'",
        "schema-registry, localhost:8081"
    })
    void namesTheOptionThatHasABadValue(String option, String value) {
        assertThatThrownBy(() -> started(Map.of(option, value)))
                .hasMessageStartingWith("--" + option + " takes ")
                .hasMessageEndingWith("not '" + value + "'");
    }

    @Test
    void kafkaSettingsComeInTheFormThatEachClientTakes() {
        Properties client = new Properties();
        client.setProperty("sasl.jaas.config", "Module required username=\"me\" password=\"secret\";");
        URI registry = URI.create("http://127.0.0.1:1/registry");

        assertThat(KafkaClientConfig.print(client, registry, false).lines())
                .contains("sasl.username=me", "sasl.password=secret", "schema.registry.url=" + registry)
                .noneMatch(line -> line.contains("jaas"));
        assertThat(KafkaClientConfig.print(client, registry, true).lines())
                .contains("sasl.jaas.config=" + client.getProperty("sasl.jaas.config"));
    }

    private static Properties started(Map<String, String> options) {
        return ClusterSettings.resolve(NEW_CLUSTER, options, "host").toProperties();
    }
}
