package org.millrace.tools.launcher.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@SuppressWarnings("NullAway.Init")
class ConfigTest {
    @TempDir
    static Path folder;

    @BeforeAll
    static void makeCertificates() throws Exception {
        String script = """
                for name in a b; do
                    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=head \\
                        -keyout $name.key -out $name.crt
                done
                openssl ec -in a.key -out old.key
                openssl x509 -in a.crt -signkey a.key -days -1 -out expired.crt
                install -m 644 a.key open.key
                """;
        Process openssl = new ProcessBuilder("sh", "-ec", script)
                .directory(folder.toFile())
                .start();
        assertThat(openssl.waitFor()).isZero();
    }

    /** A blank, a tilde and a blank stand for the end of a line. */
    private static Path file(String lines) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "test", ".conf"), lines.replace(" ~ ", "\n"));
    }

    @Test
    void aServerNeedsOnlyANameAndThenStaysOnLoopbackWithTheEmbeddedBroker() throws IOException {
        ServerConfig config = ServerConfig.read(file("# ours\n\n  name=head  "));

        assertThat(config.name()).isEqualTo("head");
        assertThat(config.port().url("head")).hasToString("http://127.0.0.1:15001");
        assertThat(config.kafka()).isEmpty();
    }

    @Test
    void aCertificateOpensThePortToOtherHosts() throws IOException {
        ServerConfig config = ServerConfig.read(
                file("name = head ~ listen = 0.0.0.0:443 ~ tls.certificate = a.crt ~ tls.key = a.key"));

        assertThat(config.port().url("head")).hasToString("https://head:443");
    }

    @Test
    void kafkaSettingsPassThroughAsWritten() throws IOException {
        Path file = file("""
                name = head
                kafka.bootstrap.servers = SSL://k1:9093, k2:9093
                kafka.sasl.jaas.config = Login required password="a\\b#c=d";
                kafka.producer.linger.ms = 5
                kafka-plugin.vault.role = millrace
                """);

        assertThat(ServerConfig.read(file).kafka().orElseThrow())
                .isEqualTo(Map.of(
                        "bootstrap.servers", "k1:9093,k2:9093",
                        "sasl.jaas.config", "Login required password=\"a\\b#c=d\";",
                        "producer.linger.ms", "5",
                        "vault.role", "millrace"));
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
        assertThatThrownBy(() -> ServerConfig.read(file))
                .hasMessageContaining(":3: kafka.sasl.jaas.config is a secret")
                .hasMessageNotContaining("password");
    }

    @Test
    void aRegistrysPasswordIsASecretToo() throws IOException {
        Path file = file("name = head ~ schema-registry = https://ada:password@registry:8081");

        assertThat(ServerConfig.read(file).schemaRegistry()).isPresent();
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
        assertThatThrownBy(() -> ServerConfig.read(file))
                .hasMessageContaining(":2: schema-registry is a secret")
                .hasMessageNotContaining("password");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            host = a                                                 | : name is missing
            name = a b                                               | :1: name takes letters
            name = a ~ name = b                                      | :2: name is already set on line 1
            name = a ~ lisen = x                                     | :2: lisen is not a key; did you mean listen?
            name = a ~ [server]                                      | :2: this line is not KEY = VALUE
            name = a ~ home = data                                   | home takes an absolute path
            name = a ~ listen = 15001                                | listen takes ADDRESS:PORT
            name = a ~ listen = 127.0.0.1:65536                      | listen takes ADDRESS:PORT
            name = a ~ listen = 0.0.0.0:15001                        | listen is not on loopback, so it needs TLS
            name = a ~ listen = [::]:15001                           | listen is not on loopback, so it needs TLS
            name = a ~ tls.certificate = a.crt                       | tls.key is missing
            name = a ~ tls.certificate = no.crt                      | tls.certificate cannot be read: no such file
            name = a ~ tls.certificate = a.key                       | tls.certificate needs certificates in PEM form
            name = a ~ tls.certificate = expired.crt                 | tls.certificate is valid only from
            name = a ~ tls.certificate = a.crt ~ tls.key = b.key     | tls.key is not the key of the first certificate
            name = a ~ tls.certificate = a.crt ~ tls.key = old.key   | tls.key needs a PKCS #8 key
            name = a ~ tls.certificate = a.crt ~ tls.key = open.key  | tls.key is a secret
            name = a ~ kafka.security.protocol = SSL                 | kafka.bootstrap.servers is missing
            name = a ~ kafka.bootstrap.servers = k1                  | kafka.bootstrap.servers takes HOST:PORT
            name = a ~ kafka.security.protocl = SSL                  | did you mean security.protocol?
            name = a ~ kafka.security.protocol = TLS                 | kafka.security.protocol is refused by Kafka
            name = a ~ kafka.acks = 1                                | :2: kafka.acks can lose or repeat events
            name = a ~ kafka-plugin.client.id = x                    | :2: kafka-plugin.client.id is one that Millrace
            name = a ~ schema-registry = registry:8081               | schema-registry takes a URL
            """)
    void aServerRefusesByName(String lines, String complaint) throws IOException {
        Path file = file(lines);

        assertThatThrownBy(() -> ServerConfig.read(file))
                .isInstanceOf(BadConfig.class)
                .hasMessageStartingWith(file.toString())
                .hasMessageContaining(complaint);
    }

    @Test
    void anAgentTakesServersResourcesAndACopyCommand() throws IOException {
        AgentConfig config = AgentConfig.read(file("""
                servers = https://a:1, https://b:2/
                tls.ca = a.crt
                host = N7
                ncpus = 08
                mem = 4GB
                copy-command = cp -S 'a b'
                shared-paths = /home/, /scratch
                """));

        assertThat(config.servers()).containsExactly(URI.create("https://a:1"), URI.create("https://b:2/"));
        assertThat(config.joinTokenFile()).isEqualTo(folder.resolve("join-token"));
        assertThat(config.resources()).isEqualTo(Map.of("ncpus", "8", "mem", "4gb"));
        assertThat(config.remoteFiles().copyCommand()).isEqualTo("cp -S 'a b'");
        assertThat(config.remoteFiles().sharedFolders()).containsExactly("/home", "/scratch");
        assertThat(config.remoteFiles().ownNames()).contains("n7", "localhost");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '%', textBlock = """
            host = n1                                            | servers is missing
            servers = head:15001                                 | servers takes a URL
            servers = https://head                               | servers takes only a host and a port
            servers = https://a:1,                               | servers takes a URL
            servers = http://head:15001                          | servers takes https for a server that is not on loopback
            servers = http://127.0.0.1:1 ~ tls.ca = a.crt        | tls.ca has no use
            servers = https://a:1 ~ tls.ca = a.key               | tls.ca needs certificates in PEM form
            servers = https://a:1 ~ join-token-file = open.key   | join-token-file is a secret
            servers = https://a:1 ~ kafka.acks = all             | kafka.acks is not a key
            servers = https://a:1 ~ jobs = no                    | jobs takes true or false
            servers = https://a:1 ~ jobs = false ~ ncpus = 2     | ncpus has no use with jobs = false
            servers = https://a:1 ~ ncpus = 0                    | ncpus takes a whole number from 1
            servers = https://a:1 ~ mem = 8                      | mem takes a size
            servers = https://a:1 ~ shared-paths = /home         | shared-paths has no use without copy-command
            servers = https://a:1 ~ copy-command =               | copy-command takes an installed program
            servers = https://a:1 ~ copy-command = no-such-copy  | copy-command takes an installed program
            servers = https://a:1 ~ copy-command = cp 'open      | copy-command takes an installed program
            servers = https://a:1 ~ copy-command = cp -r # fast  | copy-command takes an installed program
            """)
    void anAgentRefusesByName(String lines, String complaint) throws IOException {
        Path file = file(lines);

        assertThatThrownBy(() -> AgentConfig.read(file))
                .isInstanceOf(BadConfig.class)
                .hasMessageContaining(complaint);
    }
}
