package org.millrace.tools.launcher.config;

import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.List;
import java.util.stream.Stream;
import org.millrace.ifl.ClusterHome;
import org.millrace.server.identity.LocalAccounts;
import org.millrace.server.instance.Instance;

/** The kinds of value that a server's and an agent's config have in common. */
final class ConfigValues {
    static final int LAST_PORT = 65_535;

    private ConfigValues() {}

    static IllegalArgumentException takes(String expected, String value) {
        return new IllegalArgumentException("takes " + expected + ", not '" + value + "'");
    }

    static String name(String value) {
        if (!value.matches("[A-Za-z0-9][A-Za-z0-9._-]{0,62}")) {
            throw takes("letters, digits, '.', '_' and '-', at most 63, such as head", value);
        }
        return value;
    }

    static int number(String value, int least, int most) {
        if (!value.matches("\\d{1,9}") || Integer.parseInt(value) < least || Integer.parseInt(value) > most) {
            throw takes("a whole number from " + least + " to " + most, value);
        }
        return Integer.parseInt(value);
    }

    static boolean truth(String value) {
        if (!value.matches("true|false")) {
            throw takes("true or false", value);
        }
        return value.equals("true");
    }

    static List<String> list(String value) {
        return Stream.of(value.split(",", -1)).map(String::strip).toList();
    }

    static Path absolutePath(String value) {
        if (!value.startsWith("/")) {
            throw takes("an absolute path", value);
        }
        return Path.of(value).normalize();
    }

    static URI webAddress(String value, String example) {
        try {
            URI url = new URI(value);
            boolean isWeb = "http".equals(url.getScheme()) || "https".equals(url.getScheme());
            if (isWeb && url.getHost() != null && url.getPort() <= LAST_PORT) {
                return url;
            }
        } catch (URISyntaxException malformed) {
            throw takes("a URL such as " + example, value);
        }
        throw takes("a URL such as " + example, value);
    }

    /** A file that no job or user of this host may read. */
    static Path secret(Path file) throws IOException {
        if (Files.getPosixFilePermissions(file).contains(PosixFilePermission.OTHERS_READ)) {
            throw new IllegalArgumentException(
                    "is a secret, and every user can read " + file + ". Run chmod 600 on it.");
        }
        return file;
    }

    static ClusterHome home(ConfigFile file) {
        return file.optional("home", ConfigValues::absolutePath)
                .map(ClusterHome::new)
                .orElseGet(() -> ClusterHome.forNewCluster(System.getenv(), LocalAccounts.ownName()));
    }

    static String host(ConfigFile file) {
        return file.optional("host", ConfigValues::name).orElseGet(Instance::localHost);
    }
}
