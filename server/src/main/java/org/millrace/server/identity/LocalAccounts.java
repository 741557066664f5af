package org.millrace.server.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.millrace.model.access.Identity;
import org.millrace.model.error.PbsError;

/** This machine's users, as the system's own name service knows them. */
public final class LocalAccounts {
    private static final Duration REMEMBERED = Duration.ofMinutes(1);

    private static final int HOME_FIELD = 5;

    private record Known(Identity identity, Instant at) {}

    private record Home(String folder, Instant at) {}

    private final Map<String, Known> known = new ConcurrentHashMap<>();
    private final Map<String, Home> homes = new ConcurrentHashMap<>();
    private final String host;

    public LocalAccounts() {
        try {
            // Not InetAddress, which fails if the name does not resolve.
            host = Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public String host() {
        return host;
    }

    /** The account that runs this process. */
    public Identity self() {
        return identify(ownName());
    }

    /** Of the account that runs this process. It is a number if the system has no name for it, as in many containers. */
    public static String ownName() {
        try {
            return Files.getOwner(Path.of("/proc/self")).getName();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** A user that the system does not know has no groups. */
    public Identity identify(String user) {
        Instant now = Instant.now();
        return known.compute(
                        user,
                        (name, old) -> old != null
                                        && !old.identity().groups().isEmpty()
                                        && old.at().plus(REMEMBERED).isAfter(now)
                                ? old
                                : new Known(new Identity(name, host, groupsOf(name)), now))
                .identity();
    }

    /** The user's home folder. */
    public String homeOf(String user) {
        Home old = homes.get(user);
        if (old != null && old.at().plus(REMEMBERED).isAfter(Instant.now())) {
            return old.folder();
        }
        String[] entry =
                ask("the home of " + user, "getent", "passwd", "--", user).split(":");
        if (entry.length <= HOME_FIELD && isOwnNumber(user)) {
            return Objects.requireNonNullElse(System.getenv("HOME"), "/");
        }
        if (entry.length <= HOME_FIELD) {
            throw PbsError.BAD_USER.exception().advising("the server's host has no account for " + user);
        }
        homes.put(user, new Home(entry[HOME_FIELD], Instant.now()));
        return entry[HOME_FIELD];
    }

    private static List<String> groupsOf(String user) {
        String subject = "the groups of " + user;
        String groups = isOwnNumber(user) ? ask(subject, "id", "-Gnz") : ask(subject, "id", "-Gnz", "--", user);
        return Arrays.stream(groups.split("\0")).filter(name -> !name.isBlank()).toList();
    }

    private static boolean isOwnNumber(String user) {
        return user.matches("\\d+") && user.equals(ownName());
    }

    private static String ask(String subject, String... command) {
        try {
            Process lookUp = new ProcessBuilder(command)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            lookUp.getOutputStream().close();
            try (InputStream answer = lookUp.getInputStream()) {
                return new String(answer.readAllBytes(), UTF_8);
            }
        } catch (IOException failure) {
            throw PbsError.SYSTEM.about("looking up " + subject).advising(String.valueOf(failure.getMessage()));
        }
    }
}
