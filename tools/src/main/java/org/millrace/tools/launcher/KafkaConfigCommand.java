package org.millrace.tools.launcher;

import java.io.IOException;
import java.util.concurrent.Callable;
import org.millrace.tools.launcher.daemon.ControlSocket;
import org.millrace.tools.launcher.daemon.LocalCluster;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "kafka-config",
        description = {
            "Print the settings with which a Kafka client reads the cluster's topics.",
            "They suit librdkafka, and so kcat and Confluent's clients. They hold the broker's secret, which gives"
                    + " full control of the cluster, so they are for managers only."
        },
        footer = {"%nExample:", "  (umask 077; millrace kafka-config > client.properties)"})
final class KafkaConfigCommand implements Callable<Integer> {
    @Option(names = "--java", description = "Print them for Kafka's Java clients and tools instead.")
    boolean java;

    @Override
    public Integer call() throws IOException {
        return LocalCluster.find().print(ControlSocket.Request.KAFKA_CONFIG, java ? "java" : "librdkafka");
    }
}
