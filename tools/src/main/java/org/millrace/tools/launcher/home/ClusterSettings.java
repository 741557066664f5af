package org.millrace.tools.launcher.home;

import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.millrace.model.resource.Size;
import org.millrace.schemas.envelope.Layout;
import org.millrace.server.instance.Instance;
import org.millrace.tools.LaunchException;
import org.millrace.tools.launcher.config.ServerConfig;

/**
 * How a cluster is to run: the options of {@code millrace up}, by their names, on top of those of its last start. Every
 * value has been checked.
 */
public final class ClusterSettings {
    private static final int MOST_NODES = 256;
    private static final int MOST_SERVERS = 16;
    /** Each is a JVM. */
    private static final int MOST_AGENT_PROCESSES = 64;

    public static final int MOST_CPUS = 65_536;
    public static final int MOST_GPUS = 1024;
    private static final int LAST_PORT = 65_535;
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,62}");
    private static final Pattern ADDRESS = Pattern.compile("(?:[\\w.-]+|\\[[\\p{XDigit}:]+]):(\\d{1,5})");

    /** The name of the one node when none are asked for. It is kept, since a container's host name is not. */
    private static final String HOST = "host";
    /** The servers' ports at the last start, as opposed to one that was asked for. */
    private static final String CHOSEN_PORT = "chosen-port";
    /** The file of a server that {@code millrace server} runs, and that server's name for its host. */
    private static final String CONFIG = "config";

    private static final String SERVER_HOST = "server-host";
    private static final String JOB_SHARDS = "job-shards";

    /** The settings that say which local nodes there are. */
    public static final List<String> LOCAL_NODES = List.of(HOST, "nodes", "ncpus", "ngpus", "mem");

    private final Properties values;

    public ClusterSettings(Properties values) {
        this.values = values;
        check("name", NAME.asMatchPredicate(), "letters, digits, '.', '_' and '-', at most 63, such as head");
        checkNumber("servers", 0, MOST_SERVERS);
        checkNumber("nodes", 0, isSplit() ? MOST_AGENT_PROCESSES : MOST_NODES);
        checkNumber(JOB_SHARDS, 1, Layout.MOST_JOB_SHARDS);
        checkNumber("ncpus", 1, MOST_CPUS);
        checkNumber("ngpus", 0, MOST_GPUS);
        checkNumber("port", 0, LAST_PORT);
        check(CHOSEN_PORT, ports -> ports.matches("\\d{1,5}(,\\d{1,5})*"), "ports, with commas between");
        check("mem", mem -> Size.parse(mem).filter(size -> size.power() > 0).isPresent(), "a size such as 8gb");
        check("bootstrap", ClusterSettings::isAddressList, "HOST:PORT, or several with commas between");
        check("schema-registry", ClusterSettings::isWebAddress, "a URL such as http://localhost:8081");
    }

    /** Refuses options that would part a cluster from its data. */
    public static ClusterSettings resolve(Properties remembered, Map<String, String> options, String hostName) {
        if (remembered.containsKey(CONFIG)) {
            throw new LaunchException("this cluster is run by `millrace server --config " + remembered.get(CONFIG)
                    + "`. Start it that way, or set MILLRACE_HOME to another folder for a new cluster.");
        }
        String shortName = hostName.split("\\.", -1)[0];
        String machine = NAME.matcher(shortName).matches() ? shortName : "localhost";
        Properties values = new Properties();
        values.putAll(Map.of("name", machine, HOST, machine));
        values.putAll(remembered);
        values.putAll(options);
        ClusterSettings settings = new ClusterSettings(values);
        String oldName = remembered.getProperty("name");
        if (oldName == null) {
            return settings;
        }
        if (!oldName.equals(settings.name())) {
            throw new LaunchException("this cluster is named " + oldName + ", and its job ids depend on that. "
                    + "Leave out --name, or set MILLRACE_HOME to another folder for a new cluster.");
        }
        Layout oldLayout = new ClusterSettings(remembered).layout();
        if (!oldLayout.equals(settings.layout())) {
            throw new LaunchException(
                    "this cluster has " + oldLayout.jobShards() + " job shards, and where its jobs "
                            + "are depends on that. Leave out --job-shards, or set MILLRACE_HOME to another folder for a new cluster.");
        }
        for (String outside : List.of("bootstrap", "schema-registry")) {
            if (options.containsKey(outside) && !remembered.containsKey(outside)) {
                throw new LaunchException(
                        "this cluster was made without --" + outside + ", and its data would be "
                                + "left behind. Leave the option out, or set MILLRACE_HOME to another folder for a new cluster.");
            }
        }
        return settings;
    }

    /** A server with no local nodes. The Kafka settings stay in their file, since they may hold secrets. */
    public static ClusterSettings of(ServerConfig config) {
        Properties values = new Properties();
        values.putAll(Map.of("name", config.name(), "nodes", "0", SERVER_HOST, config.host()));
        values.setProperty(JOB_SHARDS, Integer.toString(config.layout().jobShards()));
        values.setProperty(CONFIG, config.file().toString());
        values.setProperty(CHOSEN_PORT, Integer.toString(config.port().number()));
        config.kafka().ifPresent(client -> values.setProperty("bootstrap", client.getProperty("bootstrap.servers")));
        config.schemaRegistry().ifPresent(url -> values.setProperty("schema-registry", url.toString()));
        return new ClusterSettings(values);
    }

    /** Nothing for a cluster that {@code millrace up} runs. */
    public Optional<Path> configFile() {
        return value(CONFIG).map(Path::of);
    }

    public String name() {
        return values.getProperty("name", "");
    }

    public Layout layout() {
        return value(JOB_SHARDS)
                .map(Integer::valueOf)
                .map(Layout::withJobShards)
                .orElse(Layout.DEFAULT);
    }

    /** The local nodes, in the order in which they join. */
    public List<String> nodes() {
        return value("nodes")
                .map(count -> IntStream.rangeClosed(1, Integer.parseInt(count))
                        .mapToObj(number -> "n" + number)
                        .toList())
                .orElseGet(() -> List.of(values.getProperty(HOST, "localhost")));
    }

    /** Those of {@link #LOCAL_NODES} that are set. */
    public Map<String, String> ofLocalNodes() {
        return LOCAL_NODES.stream()
                .filter(values::containsKey)
                .collect(Collectors.toMap(name -> name, values::getProperty));
    }

    public void requireLocalNode(String node) {
        if (!nodes().contains(node)) {
            throw new LaunchException(
                    "no local node is named " + node + ". The local nodes are: " + String.join(" ", nodes()));
        }
    }

    /** Whether the broker, the servers and the agents each have a process. */
    public boolean isSplit() {
        return value("servers").filter(count -> Integer.parseInt(count) > 0).isPresent();
    }

    public int servers() {
        return isSplit() ? Integer.parseInt(values.getProperty("servers")) : 1;
    }

    /** The parts of the cluster that run on this machine, be it in one process or in many. */
    public List<Member> members() {
        List<Member> members = new ArrayList<>();
        IntStream.rangeClosed(1, servers()).forEach(number -> members.add(Member.server(number)));
        if (bootstrap().isEmpty()) {
            members.add(Member.BROKER);
        }
        nodes().forEach(node -> members.add(Member.agent(node)));
        return members;
    }

    public boolean differsOnlyInServersFrom(ClusterSettings other) {
        Properties mine = toProperties();
        mine.setProperty("servers", Integer.toString(other.servers()));
        return mine.equals(other.values);
    }

    /** What this machine's servers call it. */
    public String serverHost() {
        return value(SERVER_HOST).orElseGet(Instance::localHost);
    }

    public String instanceId(int serverNumber) {
        return serverHost() + ":" + ports().get(serverNumber - 1);
    }

    /** What each local node offers in place of what the machine has. */
    public SortedMap<String, String> nodeResources() {
        SortedMap<String, String> resources = new TreeMap<>();
        for (String count : List.of("ncpus", "ngpus")) {
            value(count).ifPresent(number -> resources.put(count, Integer.toString(Integer.parseInt(number))));
        }
        value("mem").flatMap(Size::parse).ifPresent(size -> resources.put("mem", size.toString()));
        return resources;
    }

    public Optional<String> bootstrap() {
        return value("bootstrap");
    }

    public Optional<URI> schemaRegistry() {
        return value("schema-registry").map(URI::create);
    }

    /** 0 if any port will do. */
    public int demandedPort() {
        return value("port").map(Integer::parseInt).orElse(0);
    }

    /** Each server's, in order. None before the first start. */
    public List<Integer> ports() {
        return value(CHOSEN_PORT).stream()
                .flatMap(ports -> Stream.of(ports.split(",")))
                .map(Integer::valueOf)
                .toList();
    }

    public ClusterSettings listeningOn(List<Integer> ports) {
        Properties changed = toProperties();
        changed.setProperty(CHOSEN_PORT, ports.stream().map(String::valueOf).collect(Collectors.joining(",")));
        return new ClusterSettings(changed);
    }

    public Properties toProperties() {
        Properties copy = new Properties();
        copy.putAll(values);
        return copy;
    }

    private Optional<String> value(String option) {
        return Optional.ofNullable(values.getProperty(option));
    }

    private void checkNumber(String option, int least, int most) {
        check(
                option,
                text -> text.matches("\\d{1,9}") && Integer.parseInt(text) >= least && Integer.parseInt(text) <= most,
                "a whole number from " + least + " to " + most);
    }

    private void check(String option, Predicate<String> isValid, String expected) {
        String text = values.getProperty(option);
        if (text != null && !isValid.test(text)) {
            throw new IllegalArgumentException("--%s takes %s, not '%s'".formatted(option, expected, text));
        }
    }

    public static boolean isAddressList(String text) {
        return Stream.of(text.split(",", -1))
                .map(ADDRESS::matcher)
                .allMatch(address -> address.matches() && Integer.parseInt(address.group(1)) <= LAST_PORT);
    }

    private static boolean isWebAddress(String text) {
        try {
            URI url = new URI(text);
            return url.getHost() != null && ("http".equals(url.getScheme()) || "https".equals(url.getScheme()));
        } catch (URISyntaxException malformed) {
            return false;
        }
    }
}
