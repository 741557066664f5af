package org.millrace.tools.launcher.home;

import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.millrace.ifl.ClusterHome;
import org.millrace.server.instance.Instance;
import org.millrace.tools.LaunchException;

/** A cluster's home as its daemon sees it. Clients know only the part that {@link ClusterHome} names. */
public record HomeFolder(ClusterHome shared) {
    private static final String OPEN = "rwxr-xr-x";
    private static final String PRIVATE = "rwx------";

    public Path root() {
        return shared.root();
    }

    public Path log(Member member) {
        return logs().resolve(member + ".log");
    }

    /** What the JVM itself prints, such as its reason for dying. */
    public Path standardError(Member member) {
        return logs().resolve(member + ".stderr");
    }

    /** Where native libraries are unpacked, so that a crash leaves nothing elsewhere. */
    public Path scratch(Member member) {
        return scratch().resolve(member.toString());
    }

    public Path scratch() {
        return root().resolve("tmp");
    }

    /** The first server has the same folder as a cluster in one process, so that splitting one copies nothing. */
    public Path stores(int serverNumber) {
        return serverNumber == 1
                ? shared.stores()
                : shared.stores().resolve(Member.server(serverNumber).toString());
    }

    public Path broker() {
        return shared.broker();
    }

    public Path spool(String node) {
        return spools().resolve(node);
    }

    /** Where a node's agent runs its hooks. */
    public Path nodeHooks(String node) {
        return spool(node).resolve("hooks");
    }

    private Path spools() {
        return root().resolve("spool");
    }

    Path lock(Member member) {
        return locks().resolve(member + ".lock");
    }

    /** Held while a cluster of many processes starts. It is apart from the locks, each of which means a daemon. */
    public Path startLock() {
        return scratch().resolve("start.lock");
    }

    public Path locks() {
        return root().resolve("locks");
    }

    public Path controlSocket(int port) {
        return shared.sockets().resolve(ClusterHome.serverStem(port) + ".control");
    }

    private Path brokerClient() {
        return broker().resolve("client.properties");
    }

    public Path logs() {
        return root().resolve("logs");
    }

    private Path settings() {
        return root().resolve("cluster.properties");
    }

    /**
     * A cluster's files are of no use to another account, and files written by root would lock its owner out. Whoever
     * owns one of its folders could read its secrets, or have it run a library of theirs.
     */
    public void checkBelongsTo(String user) {
        List<Path> parts =
                List.of(settings(), locks(), shared.sockets(), spools(), broker(), logs(), scratch(), shared.stores());
        for (Path part : parts) {
            String owner = ownerOf(part).orElse(user);
            if (!owner.equals(user)) {
                throw new LaunchException(
                        "the cluster in %s belongs to %s. Start it as %s, or set MILLRACE_HOME to another folder."
                                .formatted(root(), owner, owner));
            }
        }
        checkClosedToOthers(user);
    }

    /** Whoever can write to the home can put a folder of their own in the place of any of the cluster's. */
    private void checkClosedToOthers(String user) {
        if (!Files.isDirectory(root())) {
            return;
        }
        PosixFileAttributes home;
        try {
            home = Files.readAttributes(root(), PosixFileAttributes.class);
        } catch (IOException failure) {
            throw new LaunchException("cannot read " + root(), failure);
        }
        if (home.permissions().contains(PosixFilePermission.OTHERS_WRITE)) {
            throw new LaunchException(
                    "every user can write to %s, and could take over a cluster there. Run chmod o-w on it, or set MILLRACE_HOME to another folder."
                            .formatted(root()));
        }
        String owner = home.owner().getName();
        if (!owner.equals(user) && !owner.equals("root")) {
            throw new LaunchException(
                    "%s belongs to %s, who could take over a cluster there. Run chown %s on it, or set MILLRACE_HOME to another folder."
                            .formatted(root(), owner, user));
        }
    }

    private static Optional<String> ownerOf(Path file) {
        try {
            return Files.exists(file, LinkOption.NOFOLLOW_LINKS)
                    ? Optional.of(
                            Files.getOwner(file, LinkOption.NOFOLLOW_LINKS).getName())
                    : Optional.empty();
        } catch (IOException failure) {
            throw new LaunchException("cannot read " + file, failure);
        }
    }

    /** Makes what is missing. Other users must be able to reach the sockets and their jobs' files, and nothing else. */
    public void prepare() {
        try {
            if (!Files.isDirectory(root())) {
                make(root(), OPEN);
            }
            for (Path folder : List.of(shared.sockets(), spools())) {
                make(folder, OPEN);
            }
            for (Path folder : List.of(locks(), logs(), scratch(), shared.stores())) {
                make(folder, PRIVATE);
            }
            Files.delete(Files.createTempFile(root(), "probe", ""));
        } catch (IOException failure) {
            throw new LaunchException(
                    "cannot keep a cluster in %s (%s). Set MILLRACE_HOME to a folder that you can write to."
                            .formatted(root(), LaunchException.describe(failure)));
        }
    }

    /** The settings of the last start; none for a new cluster. */
    public Properties rememberedSettings() {
        Properties values = new Properties();
        if (Files.exists(settings())) {
            try (Reader reader = Files.newBufferedReader(settings())) {
                values.load(reader);
            } catch (IOException | IllegalArgumentException failure) {
                throw new LaunchException("cannot read " + settings(), failure);
            }
        }
        return values;
    }

    public void remember(ClusterSettings cluster) throws IOException {
        StringWriter text = new StringWriter();
        cluster.toProperties().store(text, "The options of `millrace up`, kept for the next start");
        replace(settings(), text.toString(), "rw-------");
        announceName(cluster.name());
    }

    public void announceName(String cluster) throws IOException {
        replace(shared.nameFile(), cluster + "\n", "rw-r--r--");
    }

    /** The token that an agent was given when it joined. */
    public Optional<String> credential(Member agent) throws IOException {
        Path file = credentialFile(agent);
        return Files.exists(file) ? Optional.of(Files.readString(file).strip()) : Optional.empty();
    }

    public void keepCredential(Member agent, String token) throws IOException {
        replace(credentialFile(agent), token + "\n", "rw-------");
    }

    private Path credentialFile(Member agent) {
        return root().resolve(agent + ".credential");
    }

    /** Whether an agent serves this host's users, or did until it died, and no server does. */
    public boolean hasOnlyAnAgent() {
        return Files.exists(shared.agentSocket()) && !Files.exists(settings());
    }

    /** Lets local clients tell the server by its id. */
    public void introduce(Instance server) throws IOException {
        replace(shared.instanceFile(server.port()), server.id() + "\n", "rw-r--r--");
    }

    /** For the servers in other processes. */
    public void shareBrokerAccess(Properties client) throws IOException {
        StringWriter text = new StringWriter();
        client.store(text, null);
        replace(brokerClient(), text.toString().replaceFirst("#.*\n", ""), "rw-------");
    }

    public Properties brokerAccess() throws IOException {
        Properties client = new Properties();
        client.load(new StringReader(Files.readString(brokerClient())));
        return client;
    }

    /** From now on, commands wait for a server that does not answer. */
    public void expectUp() throws IOException {
        replace(shared.expectedUpFile(), "", "rw-r--r--");
    }

    /** From now on, commands fail at once. */
    public void expectDown() {
        try {
            Files.deleteIfExists(shared.expectedUpFile());
        } catch (IOException failure) {
            throw new LaunchException("cannot mark the cluster as stopped", failure);
        }
    }

    public boolean isExpectedUp() {
        return Files.exists(shared.expectedUpFile());
    }

    private static void make(Path folder, String permissions) throws IOException {
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString(permissions));
    }

    /** Leaves an equal file alone, so that a cluster on a full disk can still start. */
    private void replace(Path file, String content, String permissions) throws IOException {
        if (Files.exists(file) && Files.readString(file).equals(content)) {
            return;
        }
        Path draft = Files.createTempFile(root(), "draft", "");
        try {
            Files.writeString(draft, content, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString(permissions));
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
