package org.millrace.tools.launcher.config;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import org.millrace.ifl.ClusterHome;
import org.millrace.ifl.http.Certificates;
import org.millrace.schemas.envelope.Layout;
import org.millrace.server.http.ServerCertificate;
import org.millrace.server.http.TcpPort;

/**
 * What {@code millrace server} reads from its config file. Every value has been checked.
 *
 * @param name of the cluster
 * @param host the name by which others know this server
 * @param kafka the client settings of an outside Kafka; nothing for the embedded broker
 */
public record ServerConfig(
        Path file,
        String name,
        Layout layout,
        ClusterHome home,
        String host,
        TcpPort port,
        Optional<Properties> kafka,
        Optional<URI> schemaRegistry) {
    private static final String LISTEN = "listen";
    private static final String CERTIFICATE = "tls.certificate";
    private static final String KEY = "tls.key";
    private static final List<String> KEYS =
            List.of("name", "home", "host", LISTEN, CERTIFICATE, KEY, "schema-registry", "job-shards");

    private static final int USUAL_PORT = 15_001;
    private static final Pattern ADDRESS = Pattern.compile("([\\w.-]+|\\[[\\p{XDigit}:]+]):(\\d{1,5})");

    /** @throws BadConfig for the first fault in the file */
    public static ServerConfig read(Path path) {
        ConfigFile file = new ConfigFile(path);
        file.refuseKeysBut(KEYS, KafkaSettings.PREFIX, KafkaSettings.PLUGIN_PREFIX);
        return new ServerConfig(
                file.path(),
                file.required("name", ConfigValues::name),
                file.optional("job-shards", ServerConfig::layout).orElse(Layout.DEFAULT),
                ConfigValues.home(file),
                ConfigValues.host(file),
                port(file),
                KafkaSettings.in(file),
                file.optional("schema-registry", url -> registry(file, url)));
    }

    private static URI registry(ConfigFile file, String value) throws IOException {
        URI url = ConfigValues.webAddress(value, "https://registry:8081");
        if (url.getUserInfo() != null) {
            ConfigValues.secret(file.path());
        }
        return url;
    }

    private static Layout layout(String jobShards) {
        int count = jobShards.matches("\\d{1,9}") ? Integer.parseInt(jobShards) : 0;
        if (count < 1 || count > Layout.MOST_JOB_SHARDS) {
            throw ConfigValues.takes("a whole number from 1 to " + Layout.MOST_JOB_SHARDS, jobShards);
        }
        return Layout.withJobShards(count);
    }

    private static TcpPort port(ConfigFile file) {
        InetSocketAddress address = file.orDefault(LISTEN, "127.0.0.1:" + USUAL_PORT, ServerConfig::address);
        SSLContext tls = file.has(CERTIFICATE) || file.has(KEY) ? tls(file) : null;
        try {
            return new TcpPort(address, tls);
        } catch (IllegalArgumentException inTheClear) {
            throw file.refusal(LISTEN, "is not on loopback, so it needs TLS. Set " + CERTIFICATE + " and " + KEY + ".");
        }
    }

    private static SSLContext tls(ConfigFile file) {
        List<X509Certificate> chain =
                file.required(CERTIFICATE, name -> ServerCertificate.current(Certificates.read(file.resolve(name))));
        return file.required(KEY, name -> ServerCertificate.presenting(chain, ConfigValues.secret(file.resolve(name))));
    }

    @SuppressWarnings("AddressSelection") // A listener has one address.
    private static InetSocketAddress address(String value) {
        Matcher parts = ADDRESS.matcher(value);
        int port = parts.matches() ? Integer.parseInt(parts.group(2)) : 0;
        if (port == 0 || port > ConfigValues.LAST_PORT) {
            throw ConfigValues.takes("ADDRESS:PORT, such as 0.0.0.0:" + USUAL_PORT, value);
        }
        try {
            return new InetSocketAddress(InetAddress.getByName(parts.group(1)), port);
        } catch (UnknownHostException unknown) {
            throw new IllegalArgumentException("names the unknown host " + parts.group(1), unknown);
        }
    }
}
