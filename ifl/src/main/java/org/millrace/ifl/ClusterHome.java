package org.millrace.ifl;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The folder that holds a cluster's data, and through which local clients find it. */
public record ClusterHome(Path root) {
    public static final Path SYSTEM = Path.of("/var/lib/millrace");

    private static final String IN_USERS_HOME = ".millrace";
    private static final Pattern INSTANCE_FILE = Pattern.compile("server-(\\d{1,5})\\.id");

    /** Where a client looks: {@code $MILLRACE_HOME}, else the user's own cluster if there is one, else the system's. */
    public static ClusterHome find(Map<String, String> environment) {
        return new ClusterHome(named(environment)
                .or(() -> Optional.of(usersOwn(environment)).filter(Files::isDirectory))
                .orElse(SYSTEM));
    }

    /** Where this user's new cluster goes. */
    public static ClusterHome forNewCluster(Map<String, String> environment, String user) {
        return new ClusterHome(named(environment).orElse(user.equals("root") ? SYSTEM : usersOwn(environment)));
    }

    private static Optional<Path> named(Map<String, String> environment) {
        return Optional.ofNullable(environment.get("MILLRACE_HOME"))
                .filter(path -> !path.isEmpty())
                .map(path -> Path.of(path).toAbsolutePath().normalize());
    }

    private static Path usersOwn(Map<String, String> environment) {
        return Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")), IN_USERS_HOME);
    }

    /** Open to all users: sockets, and the files that clients read. */
    public Path sockets() {
        return root.resolve("run");
    }

    /** What the files of the server with this port are called, less their endings. */
    public static String serverStem(int port) {
        return "server-" + port;
    }

    /** Speaks HTTP. */
    public Path gatewaySocket(int port) {
        return sockets().resolve(serverStem(port) + ".http");
    }

    /** Holds the server's id. */
    public Path instanceFile(int port) {
        return sockets().resolve(serverStem(port) + ".id");
    }

    /** On a host whose agent serves its users, this speaks HTTP as a server does. */
    public Path agentSocket() {
        return sockets().resolve("agent.http");
    }

    /** The ids of this machine's servers, by port. One that has crashed is still among them. */
    public SortedMap<Integer, String> localServers() {
        SortedMap<Integer, String> servers = new TreeMap<>();
        for (String file : Objects.requireNonNullElse(sockets().toFile().list(), new String[0])) {
            Matcher name = INSTANCE_FILE.matcher(file);
            if (name.matches() && Files.exists(gatewaySocket(Integer.parseInt(name.group(1))))) {
                firstLine(sockets().resolve(file)).ifPresent(id -> servers.put(Integer.valueOf(name.group(1)), id));
            }
        }
        return servers;
    }

    /** Holds the server's name, for messages while no server answers. */
    public Path nameFile() {
        return sockets().resolve("name");
    }

    /** Exists from a start until a deliberate stop, so clients know that an outage is worth waiting out. */
    public Path expectedUpFile() {
        return sockets().resolve("expected-up");
    }

    /** Local copies of what is in Kafka. They are rebuilt if erased. */
    public Path stores() {
        return root.resolve("stores");
    }

    /** The embedded broker's data. A cluster on an outside Kafka has no such folder. */
    public Path broker() {
        return root.resolve("broker");
    }

    public Path accounting() {
        return root.resolve("server_priv").resolve("accounting");
    }

    /** "default" if no cluster was ever started here. */
    public String serverName() {
        return firstLine(nameFile()).orElse("default");
    }

    private static Optional<String> firstLine(Path file) {
        try {
            return Files.readString(file).lines().findFirst();
        } catch (IOException absent) {
            return Optional.empty();
        }
    }
}
