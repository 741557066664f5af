package org.millrace.tools.launcher.config;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.millrace.agent.AgentSettings;
import org.millrace.agent.launch.RemoteFiles;
import org.millrace.ifl.ClusterHome;
import org.millrace.ifl.http.Certificates;
import org.millrace.ifl.http.Route;
import org.millrace.model.resource.Durations;
import org.millrace.model.resource.Size;
import org.millrace.server.instance.Instance;
import org.millrace.tools.launcher.home.ClusterSettings;

/**
 * What {@code millrace agent} reads from its config file. Every value has been checked.
 *
 * @param trust nothing if the servers' certificates are to be checked against the JVM's own list
 * @param joinTokenFile it need not exist once the host has joined
 * @param resources what the host offers in place of what the machine has
 */
public record AgentConfig(
        Path file,
        ClusterHome home,
        String host,
        List<URI> servers,
        Optional<SSLContext> trust,
        Path joinTokenFile,
        boolean runsJobs,
        SortedMap<String, String> resources,
        RemoteFiles remoteFiles,
        Duration deliveryLimit,
        boolean confinesJobs) {
    private static final String DELIVERY_LIMIT = "delivery-limit";
    private static final String CONFINE = "confine-cpus";
    private static final String COPY_COMMAND = "copy-command";
    private static final String SHARED_PATHS = "shared-paths";
    private static final String JOIN_TOKEN = "join-token-file";
    private static final List<String> JOB_KEYS =
            List.of("ncpus", "mem", "ngpus", COPY_COMMAND, SHARED_PATHS, DELIVERY_LIMIT, CONFINE);
    private static final List<String> KEYS = Stream.concat(
                    Stream.of("servers", "tls.ca", JOIN_TOKEN, "host", "home", "jobs"), JOB_KEYS.stream())
            .toList();

    private static final String LOOPBACK = "localhost|127(\\.\\d{1,3}){3}|\\[::1]";

    /** @throws BadConfig for the first fault in the file */
    public static AgentConfig read(Path path) {
        ConfigFile file = new ConfigFile(path);
        file.refuseKeysBut(KEYS);
        String host = ConfigValues.host(file);
        List<URI> servers = file.required("servers", AgentConfig::servers);
        if (file.has("tls.ca")
                && servers.stream().noneMatch(url -> url.getScheme().equals("https"))) {
            throw file.refusal("tls.ca", "has no use, since no server's URL begins with https");
        }
        return new AgentConfig(
                file.path(),
                ConfigValues.home(file),
                host,
                servers,
                file.optional("tls.ca", name -> Certificates.trusting(file.resolve(name))),
                joinTokenFile(file),
                runsJobs(file),
                resources(file),
                remoteFiles(file, host),
                file.optional(DELIVERY_LIMIT, AgentConfig::duration).orElse(AgentSettings.USUAL_DELIVERY_LIMIT),
                file.optional(CONFINE, ConfigValues::truth).orElse(true));
    }

    public Route route(String token) {
        Route route = Route.to(servers, token);
        return trust.map(route::trusting).orElse(route);
    }

    private static List<URI> servers(String value) {
        return ConfigValues.list(value).stream().map(AgentConfig::server).toList();
    }

    private static URI server(String value) {
        URI url = ConfigValues.webAddress(value, "https://head:15001");
        if (url.getPort() < 1 || !value.matches("\\w+://[^/@?#]+/?")) {
            throw ConfigValues.takes("only a host and a port, as in https://head:15001", value);
        }
        if (url.getScheme().equals("http") && !url.getHost().matches(LOOPBACK)) {
            throw ConfigValues.takes("https for a server that is not on loopback", value);
        }
        return url;
    }

    private static Path joinTokenFile(ConfigFile file) {
        return file.orDefault(JOIN_TOKEN, "join-token", name -> {
            Path token = file.resolve(name);
            return Files.exists(token) ? ConfigValues.secret(token) : token;
        });
    }

    private static boolean runsJobs(ConfigFile file) {
        boolean runsJobs = file.optional("jobs", ConfigValues::truth).orElse(true);
        for (String key : JOB_KEYS) {
            if (!runsJobs && file.has(key)) {
                throw file.refusal(key, "has no use with jobs = false");
            }
        }
        return runsJobs;
    }

    private static SortedMap<String, String> resources(ConfigFile file) {
        SortedMap<String, String> resources = new TreeMap<>();
        file.optional("ncpus", count -> ConfigValues.number(count, 1, ClusterSettings.MOST_CPUS))
                .ifPresent(count -> resources.put("ncpus", count.toString()));
        file.optional("ngpus", count -> ConfigValues.number(count, 0, ClusterSettings.MOST_GPUS))
                .ifPresent(count -> resources.put("ngpus", count.toString()));
        file.optional("mem", AgentConfig::memory).ifPresent(size -> resources.put("mem", size.toString()));
        return resources;
    }

    private static Duration duration(String value) {
        return Durations.parse(value)
                .filter(seconds -> seconds > 0 && seconds <= Integer.MAX_VALUE)
                .map(Duration::ofSeconds)
                .orElseThrow(() -> ConfigValues.takes("a time such as 02:00:00", value));
    }

    private static Size memory(String value) {
        return Size.parse(value)
                .filter(size -> size.power() > 0)
                .orElseThrow(() -> ConfigValues.takes("a size such as 8gb", value));
    }

    private static RemoteFiles remoteFiles(ConfigFile file, String host) {
        if (!file.has(COPY_COMMAND)) {
            if (file.has(SHARED_PATHS)) {
                throw file.refusal(
                        SHARED_PATHS, "has no use without " + COPY_COMMAND + ", since all paths are then shared");
            }
            return RemoteFiles.ALL_SHARED;
        }
        List<String> shared = file.optional(
                        SHARED_PATHS,
                        paths -> ConfigValues.list(paths).stream()
                                .map(path -> ConfigValues.absolutePath(path).toString())
                                .toList())
                .orElse(List.of());
        Set<String> ownNames = Stream.of(host, Instance.localHost(), "localhost")
                .map(name -> name.toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        return new RemoteFiles(file.required(COPY_COMMAND, AgentConfig::command), shared, ownNames);
    }

    /** A mistake here would otherwise show only at the end of the first job. */
    private static String command(String text) throws IOException {
        // The shell splits the text as it will for a copy, with the same PATH, and looks up the first word.
        String probe = "PATH=/usr/local/bin:/usr/bin:/bin; set -- " + text + " && command -v \"$1\"";
        ProcessBuilder shell = new ProcessBuilder("/bin/sh", "-c", probe)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        if (!text.matches("[^;&|<>#`()]+") || shell.start().onExit().join().exitValue() != 0) {
            throw ConfigValues.takes("an installed program and its options, such as scp -Bprs", text);
        }
        return text;
    }
}
