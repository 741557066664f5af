package org.millrace.tools.faults.site;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.http.HttpEndpoint;
import org.millrace.ifl.http.Protocol;
import org.millrace.ifl.http.Route;
import org.millrace.ifl.http.ServerChoice;
import org.millrace.tools.launcher.Millrace;

/** Three brokers, three servers and three agents, each on a host of its own and set up as an admin would. */
public final class Site {
    public static final int CPUS_PER_NODE = 96;
    private static final int PORT = 15_001;

    public enum Role {
        BROKER("b", 10),
        SERVER("s", 20),
        AGENT("n", 30);

        private final String prefix;
        private final int firstAddress;

        Role(String prefix, int firstAddress) {
            this.prefix = prefix;
            this.firstAddress = firstAddress;
        }
    }

    public static final int HOSTS_PER_ROLE = 3;

    private final Path folder;
    private final Path dist;
    private final Path evidence;
    private final Map<Role, List<Host>> hosts = new EnumMap<>(Role.class);
    private final Map<Host, Service> services = new LinkedHashMap<>();
    private Brokers brokers;
    private SSLContext trust;
    private HttpClient http;
    private String token;

    /**
     * @param dist the build to run
     * @param evidence where the daemons' logs are left
     */
    public Site(Path folder, Path dist, Path evidence) {
        this.folder = folder;
        this.dist = dist;
        this.evidence = evidence;
    }

    public void start() throws Exception {
        makeHosts();
        makeCertificate();
        Files.createDirectories(shared());
        startBrokers();
        startServers();
        token = Programs.run(millrace(hosts(Role.SERVER).get(0), "token")).strip();
        startAgents();
    }

    private void makeHosts() throws IOException, InterruptedException {
        Host.makeNetwork();
        StringBuilder names = new StringBuilder("127.0.0.1 localhost\n");
        for (Role role : Role.values()) {
            hosts.put(role, new ArrayList<>());
            for (int number = 1; number <= HOSTS_PER_ROLE; number++) {
                Host host = Host.make(role.prefix + number, role.firstAddress + number, folder);
                hosts(role).add(host);
                names.append(host.address() + " " + host.name() + "\n");
            }
        }
        Programs.run("mount", "--bind", write("hosts", names.toString()), "/etc/hosts");
    }

    private void makeCertificate() throws IOException, InterruptedException, GeneralSecurityException {
        String names = hosts(Role.SERVER).stream().map(host -> "DNS:" + host).collect(Collectors.joining(","));
        List<String> command = new ArrayList<>(List.of(
                "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=head".split(" ")));
        command.addAll(List.of("-addext", "subjectAltName=" + names));
        command.addAll(List.of("-keyout", write("key.pem", ""), "-out", write("certificate.pem", "")));
        Programs.run(command);
        KeyStore trusted = KeyStore.getInstance("PKCS12");
        trusted.load(null, null);
        try (InputStream certificate = Files.newInputStream(folder.resolve("certificate.pem"))) {
            trusted.setCertificateEntry(
                    "head", CertificateFactory.getInstance("X.509").generateCertificate(certificate));
        }
        TrustManagerFactory managers = TrustManagerFactory.getInstance("PKIX");
        managers.init(trusted);
        trust = SSLContext.getInstance("TLS");
        trust.init(null, managers.getTrustManagers(), null);
        http = HttpClient.newBuilder()
                .sslContext(trust)
                .version(HttpClient.Version.HTTP_1_1)
                .build();
    }

    private void startBrokers() throws Exception {
        brokers = new Brokers(hosts(Role.BROKER));
        for (Host host : hosts(Role.BROKER)) {
            String config = write(host + ".conf", brokers.install(host));
            String logging = "-Dlogback.configurationFile=logback-console.xml";
            launch(host, java(host, "daemon", logging, "kafka.Kafka", config), brokers::areWhole);
        }
        awaitReady(Role.BROKER);
    }

    private void startServers() throws Exception {
        for (Host host : hosts(Role.SERVER)) {
            String config = write(host + ".conf", """
                    name = head
                    listen = %s:%d
                    tls.certificate = %3$s/certificate.pem
                    tls.key = %3$s/key.pem
                    kafka.bootstrap.servers = %4$s
                    """.formatted(host.address(), PORT, folder, brokers.bootstrap()));
            launch(host, daemon(host, "server", config), () -> isReady(host));
        }
        awaitReady(Role.SERVER);
    }

    private void startAgents() throws Exception {
        String joinToken = Programs.run(millrace(hosts(Role.SERVER).get(0), "token", "--join", "n*", "--reusable"));
        String servers =
                hosts(Role.SERVER).stream().map(host -> urlOf(host).toString()).collect(Collectors.joining(","));
        String config =
                write("agent.conf", """
                servers = %s
                tls.ca = %s/certificate.pem
                join-token-file = %s
                ncpus = %d
                """.formatted(servers, folder, write("join-token", joinToken), CPUS_PER_NODE));
        for (Host host : hosts(Role.AGENT)) {
            launch(host, daemon(host, "agent", config), () -> true);
        }
    }

    private void launch(Host host, List<String> program, Callable<Boolean> readiness) throws IOException {
        services.put(host, new Service(host, program, evidence.resolve(host + ".out"), readiness));
        services.get(host).start();
    }

    public void awaitReady(Role role) throws Exception {
        for (Host host : hosts(role)) {
            service(host).awaitReady();
        }
        if (role == Role.BROKER) {
            brokers.spreadLeaders();
        }
    }

    private boolean isReady(Host server) throws InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(urlOf(server).resolve(Protocol.READY))
                .timeout(Duration.ofSeconds(5))
                .build();
        try {
            return http.send(request, HttpResponse.BodyHandlers.discarding()).statusCode() == 200;
        } catch (IOException notYet) {
            return false;
        }
    }

    /** Returns the file's path. Only its owner can read it. */
    private String write(String file, String content) throws IOException {
        Path path = Files.writeString(folder.resolve(file), content);
        return Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-------"))
                .toString();
    }

    private List<String> daemon(Host host, String role, String config) {
        return java(
                host, role.equals("agent") ? "agent" : "daemon", Millrace.class.getName(), role, "--config", config);
    }

    /** The command line of `millrace` on a host. */
    public List<String> millrace(Host host, String... arguments) {
        List<String> program = java(host, "client", Millrace.class.getName());
        program.addAll(List.of(arguments));
        return host.command(program);
    }

    private List<String> java(Host host, String... arguments) {
        List<String> program = new ArrayList<>(List.of("env", "MILLRACE_HOME=" + homeOf(host)));
        program.add("MILLRACE_JAVA_OPTS=-Xmx768m -Djava.io.tmpdir=" + folder);
        program.add(dist.resolve("libexec/millrace-java").toString());
        program.addAll(List.of(arguments));
        return program;
    }

    private static URI urlOf(Host server) {
        return URI.create("https://" + server + ":" + PORT);
    }

    public Path homeOf(Host host) {
        return host.disk().resolve("millrace");
    }

    /** A folder that all hosts have, and that no fault touches. */
    public Path shared() {
        return folder.resolve("shared");
    }

    public List<Host> hosts(Role role) {
        return hosts.get(role);
    }

    public Service service(Host host) {
        return services.get(host);
    }

    /** A client that uses only these servers. */
    public Ifl connect(List<Host> servers, Duration patience) {
        Route route =
                Route.to(servers.stream().map(Site::urlOf).toList(), token).trusting(trust);
        return new Ifl(
                new HttpEndpoint(route, ServerChoice.ANY, patience),
                UUID.randomUUID().toString());
    }

    /** Adds the host's log to the evidence, before its disk is gone. */
    public void keepLog(Host host) throws IOException {
        Path logs = homeOf(host).resolve("logs");
        if (Files.isDirectory(logs)) {
            try (Stream<Path> files = Files.list(logs)) {
                for (Path file : files.sorted().toList()) {
                    Files.write(
                            evidence.resolve(host + ".log"),
                            Files.readAllBytes(file),
                            StandardOpenOption.CREATE,
                            StandardOpenOption.APPEND);
                }
            }
        }
    }

    public void keepLogs() throws IOException {
        for (Host host : services.keySet()) {
            keepLog(host);
        }
    }
}
