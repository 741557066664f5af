package org.millrace.tools.security;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.millrace.server.broker.EmbeddedBroker;

/** A broker on loopback that allows only what its ACLs do. Its users are admin, millrace and reports. */
final class GuardedBroker implements AutoCloseable {
    private static final String LOGIN =
            "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"%s\" password=\"test\"";

    private final String address = "127.0.0.1:" + freePort();
    private final KafkaRaftServer kafka;

    GuardedBroker(Path log) throws Exception {
        String controller = "127.0.0.1:" + freePort();
        String listeners = "CLIENTS://" + address + ",CONTROLLER://" + controller;
        String users = LOGIN.formatted("admin") + " user_admin=\"test\" user_millrace=\"test\" user_reports=\"test\";";
        Properties settings = new Properties();
        try (var tuning = EmbeddedBroker.class.getResourceAsStream("broker.properties")) {
            settings.load(tuning);
        }
        settings.put("node.id", "1");
        settings.put("log.dirs", log.toString());
        settings.put("listeners", listeners);
        settings.put("advertised.listeners", listeners);
        settings.put("controller.quorum.voters", "1@" + controller);
        settings.put("listener.name.clients.plain.sasl.jaas.config", users);
        settings.put("listener.name.controller.plain.sasl.jaas.config", users);
        settings.put("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer");
        settings.put("super.users", "User:admin");
        new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8))
                .setNodeId(1)
                .setClusterId(Uuid.randomUuid().toString())
                .addDirectory(log.toString())
                .setMetadataLogDirectory(log.toString())
                .setControllerListenerName("CONTROLLER")
                .run();
        kafka = new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
        kafka.startup();
    }

    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    Properties clientSettings(String user) {
        Properties settings = new Properties();
        settings.put("bootstrap.servers", address);
        settings.put("security.protocol", "SASL_PLAINTEXT");
        settings.put("sasl.mechanism", "PLAIN");
        settings.put("sasl.jaas.config", LOGIN.formatted(user) + ";");
        return settings;
    }

    @Override
    public void close() {
        kafka.shutdown();
        kafka.awaitShutdown();
    }
}
