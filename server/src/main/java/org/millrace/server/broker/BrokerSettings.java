package org.millrace.server.broker;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Properties;

/** The embedded broker's configuration: the tuning in {@code broker.properties}, and this cluster's own values. */
final class BrokerSettings {
    static final int NODE_ID = 1;
    static final String CONTROLLER = "CONTROLLER";

    private BrokerSettings() {}

    static Properties of(Path log, BrokerAccess access) throws IOException {
        Properties settings = new Properties();
        try (InputStream tuning =
                Objects.requireNonNull(BrokerSettings.class.getResourceAsStream("broker.properties"))) {
            settings.load(tuning);
        }
        String controller = BrokerAccess.HOST + ":" + access.controllerPort();
        String listeners =
                "CLIENTS://%s:%d,%s://%s".formatted(BrokerAccess.HOST, access.port(), CONTROLLER, controller);
        String login = "%s user_%s=\"%s\";".formatted(access.login(), BrokerAccess.USER, access.secret());
        settings.setProperty("node.id", Integer.toString(NODE_ID));
        settings.setProperty("log.dirs", log.toString());
        settings.setProperty("listeners", listeners);
        settings.setProperty("advertised.listeners", listeners);
        settings.setProperty("controller.quorum.voters", NODE_ID + "@" + controller);
        settings.setProperty("listener.name.clients.plain.sasl.jaas.config", login);
        settings.setProperty("listener.name.controller.plain.sasl.jaas.config", login);
        return settings;
    }
}
