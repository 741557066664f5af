package org.millrace.server.broker;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.millrace.server.port.PortClaims;

/** A real, single-node Kafka in this process. It syncs every append, and listens on loopback behind a secret. */
public final class EmbeddedBroker implements AutoCloseable {
    private final KafkaRaftServer kafka;
    private final BrokerAccess access;
    private final Ballast ballast;

    private EmbeddedBroker(KafkaRaftServer kafka, BrokerAccess access, Ballast ballast) {
        this.ballast = ballast;
        this.kafka = kafka;
        this.access = access;
    }

    /** Starts the broker whose data is in this folder, making both if need be. Returns once it serves clients. */
    public static EmbeddedBroker start(Path folder) {
        try (PortClaims ports = new PortClaims()) {
            Path log = folder.resolve("log").toAbsolutePath();
            Files.createDirectories(log);
            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
            BrokerAccess access = BrokerAccess.claim(folder, ports);
            if (!Files.exists(log.resolve("meta.properties"))) {
                format(log);
            }
            KafkaConfig config = KafkaConfig.fromProps(BrokerSettings.of(log, access), false);
            KafkaRaftServer kafka = new KafkaRaftServer(config, Time.SYSTEM);
            kafka.startup();
            return new EmbeddedBroker(kafka, access, Ballast.keepIn(folder));
        } catch (IOException failure) {
            throw new UncheckedIOException("cannot start the broker in " + folder, failure);
        }
    }

    /** What a Java client of Kafka needs to connect. */
    public Properties clientSettings() {
        return access.clientSettings();
    }

    @Override
    public void close() {
        kafka.shutdown();
        kafka.awaitShutdown();
        ballast.close();
    }

    private static void format(Path log) throws IOException {
        try {
            new Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8))
                    .setNodeId(BrokerSettings.NODE_ID)
                    .setClusterId(Uuid.randomUuid().toString())
                    .addDirectory(log.toString())
                    .setMetadataLogDirectory(log.toString())
                    .setControllerListenerName(BrokerSettings.CONTROLLER)
                    .run();
        } catch (Exception failure) {
            throw new IOException("cannot format " + log, failure);
        }
    }
}
