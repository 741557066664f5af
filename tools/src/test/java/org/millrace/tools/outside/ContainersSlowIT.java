package org.millrace.tools.outside;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.kafka.common.utils.AppInfoParser;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.Network;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.kafka.KafkaContainer;

/** The end-to-end suite on Apache's Kafka image and Confluent's Schema Registry. */
class ContainersSlowIT extends OutsideSuite {
    private static final String REGISTRY_IMAGE = "confluentinc/cp-schema-registry:8.1.0";
    private static final String BROKER_FOR_REGISTRY = "kafka:19092";
    private static final int REGISTRY_PORT = 8081;

    @Override
    Services start(Path folder) {
        assumeTrue(
                System.getenv("DOCKER_HOST") != null || Files.exists(Path.of("/var/run/docker.sock")),
                "there is no Docker: DOCKER_HOST is not set, and /var/run/docker.sock does not exist");
        assumeTrue(DockerClientFactory.instance().isDockerAvailable(), "Docker does not answer this account");
        Network network = Network.newNetwork();
        KafkaContainer kafka = new KafkaContainer("apache/kafka:" + AppInfoParser.getVersion())
                .withNetwork(network)
                .withListener(BROKER_FOR_REGISTRY);
        GenericContainer<?> registry = new GenericContainer<>(REGISTRY_IMAGE)
                .withNetwork(network)
                .withEnv("SCHEMA_REGISTRY_HOST_NAME", "registry")
                .withEnv("SCHEMA_REGISTRY_KAFKASTORE_BOOTSTRAP_SERVERS", "PLAINTEXT://" + BROKER_FOR_REGISTRY)
                .withEnv("SCHEMA_REGISTRY_LISTENERS", "http://0.0.0.0:" + REGISTRY_PORT)
                .withExposedPorts(REGISTRY_PORT)
                .waitingFor(Wait.forHttp("/subjects"));
        kafka.start();
        registry.start();
        return new Containers(network, kafka, registry);
    }

    private record Containers(Network network, KafkaContainer kafka, GenericContainer<?> schemas) implements Services {
        @Override
        public String bootstrap() {
            return kafka.getBootstrapServers();
        }

        @Override
        public URI registry() {
            return URI.create("http://" + schemas.getHost() + ":" + schemas.getMappedPort(REGISTRY_PORT));
        }

        @Override
        public void close() {
            schemas.stop();
            kafka.stop();
            network.close();
        }
    }
}
