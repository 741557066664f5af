package org.millrace.tools.launcher.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.util.Properties;
import org.junit.jupiter.api.Test;

class KafkaClientConfigTest {
    @Test
    void javaReadsBackAnyPassword() throws IOException {
        Properties client = new Properties();
        client.setProperty("sasl.jaas.config", "Login required username=\"DOMAIN\\tom\" password=\"gr\u00fcn\\\"=:\";");
        Properties read = new Properties();

        read.load(new ByteArrayInputStream(KafkaClientConfig.print(client, URI.create("http://registry"), true)
                .getBytes(UTF_8)));

        assertThat(read).containsAllEntriesOf(client);
    }
}
