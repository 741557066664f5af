package org.millrace.server.broker;

import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Properties;
import org.millrace.server.port.PortClaims;

/** Where the embedded broker listens, and its secret. They are kept in a file that only the owner can read. */
record BrokerAccess(int port, int controllerPort, String secret) {
    static final String HOST = "127.0.0.1";
    static final String USER = "millrace";
    static final String LOGIN_MODULE = "org.apache.kafka.common.security.plain.PlainLoginModule";

    private static final int SECRET_BYTES = 24;

    /** The remembered values. A port that is now taken is chosen again: nothing in the log depends on it. */
    static BrokerAccess claim(Path folder, PortClaims claims) throws IOException {
        Path file = folder.resolve("access.properties");
        Properties kept = new Properties();
        if (Files.exists(file)) {
            try (Reader reader = Files.newBufferedReader(file)) {
                kept.load(reader);
            }
        }
        BrokerAccess access = new BrokerAccess(
                claimPort(claims, kept.getProperty("port", "0")),
                claimPort(claims, kept.getProperty("controller.port", "0")),
                kept.getProperty("secret", newSecret()));
        access.save(file);
        return access;
    }

    Properties clientSettings() {
        Properties settings = new Properties();
        settings.setProperty("bootstrap.servers", HOST + ":" + port);
        settings.setProperty("security.protocol", "SASL_PLAINTEXT");
        settings.setProperty("sasl.mechanism", "PLAIN");
        settings.setProperty("sasl.jaas.config", login() + ";");
        return settings;
    }

    /** A JAAS entry, still open for more options. */
    String login() {
        return "%s required username=\"%s\" password=\"%s\"".formatted(LOGIN_MODULE, USER, secret);
    }

    private void save(Path file) throws IOException {
        Properties values = new Properties();
        values.setProperty("port", Integer.toString(port));
        values.setProperty("controller.port", Integer.toString(controllerPort));
        values.setProperty("secret", secret);
        // A temporary file is born readable by its owner only.
        Path draft = Files.createTempFile(file.getParent(), "access", ".new");
        try (Writer writer = Files.newBufferedWriter(draft)) {
            values.store(writer, null);
        }
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }

    private static int claimPort(PortClaims claims, String remembered) throws IOException {
        return claims.claimAny(PortClaims.Range.BROKERS, Integer.parseInt(remembered));
    }

    private static String newSecret() {
        byte[] secret = new byte[SECRET_BYTES];
        new SecureRandom().nextBytes(secret);
        return HexFormat.of().formatHex(secret);
    }

    @Override
    public String toString() {
        return HOST + ":" + port;
    }
}
