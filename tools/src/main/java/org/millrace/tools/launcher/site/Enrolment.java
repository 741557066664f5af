package org.millrace.tools.launcher.site;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.http.Courier;
import org.millrace.ifl.http.HttpEndpoint;
import org.millrace.ifl.http.Joining;
import org.millrace.ifl.http.ServerChoice;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.status.Query;
import org.millrace.server.identity.LocalAccounts;
import org.millrace.tools.LaunchException;
import org.millrace.tools.launcher.config.AgentConfig;
import org.millrace.tools.launcher.daemon.Daemon;

/** Gets an agent the token that stands for its host: the one that it has kept, or else a new one for its join token. */
final class Enrolment {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final Duration PAUSE = Duration.ofSeconds(1);

    private interface Write {
        void run() throws IOException;
    }

    private final Daemon daemon;
    private final AgentConfig config;
    private String lastComplaint = "";

    Enrolment(Daemon daemon, AgentConfig config) {
        this.daemon = daemon;
        this.config = config;
    }

    /** Waits, without limit, until a server has accepted it. */
    String credential() throws IOException, InterruptedException {
        Optional<String> kept = daemon.home().credential(daemon.member());
        if (kept.isPresent() && isAccepted(kept.get())) {
            return kept.get();
        }
        String fresh = join(kept.isPresent() ? "the credential of %s is no longer accepted" : "%s has not joined yet");
        store(() -> daemon.home().keepCredential(daemon.member(), fresh));
        if (!isAccepted(fresh)) {
            throw new LaunchException(
                    "another agent has just joined as " + config.host() + ". Give each its own host.");
        }
        return fresh;
    }

    private String join(String need) throws IOException, InterruptedException {
        String fix = "On a server, `millrace token --join %s` prints a join token. Put it in %s."
                .formatted(config.host(), config.joinTokenFile());
        String token = Files.exists(config.joinTokenFile())
                ? Files.readString(config.joinTokenFile()).strip()
                : "";
        if (!token.matches("\\p{Graph}+")) {
            throw new LaunchException(need.formatted(config.host()) + ", and there is no join token. " + fix);
        }
        daemon.progress("Joining as " + config.host());
        while (true) {
            // The token may be good for one join only, so a harmless request does the waiting.
            var unused = greet(token);
            try {
                return Joining.join(config.route(token), config.host(), PATIENCE);
            } catch (PbsException failure) {
                if (!failure.error().isOutage()) {
                    throw new LaunchException(
                            config.host() + " cannot join: " + LaunchException.describe(failure) + ". " + fix);
                }
                complain(failure);
            }
            Thread.sleep(PAUSE.toMillis());
        }
    }

    private boolean isAccepted(String token) throws IOException, InterruptedException {
        return greet(token).filter(PbsError.BAD_CREDENTIAL::equals).isEmpty();
    }

    /** Asks for the cluster's name, for this host's commands, until a server answers. Returns its refusal, if any. */
    private Optional<PbsError> greet(String token) throws IOException, InterruptedException {
        try (Courier servers = new Courier(config.route(token).withoutWaiting());
                Ifl pbs = new Ifl(
                        HttpEndpoint.vouchingFor(LocalAccounts.ownName(), servers, ServerChoice.ANY, PATIENCE),
                        UUID.randomUUID().toString())) {
            while (true) {
                try {
                    Query name = Query.all(ObjectKind.SERVER).showing(List.of("server_state"));
                    String cluster = pbs.query(name).orThrow().get(0).name();
                    store(() -> daemon.home().announceName(cluster));
                    return Optional.empty();
                } catch (PbsException failure) {
                    if (!failure.error().isOutage()) {
                        return Optional.of(failure.error());
                    }
                    complain(failure);
                }
                Thread.sleep(PAUSE.toMillis());
            }
        }
    }

    /** Waits out a full disk: the join token may be spent, so a new start could not get the credential again. */
    private void store(Write write) throws InterruptedException {
        while (true) {
            try {
                write.run();
                return;
            } catch (IOException failure) {
                complain("Waiting to write in " + daemon.home().root() + ": " + failure.getMessage());
            }
            Thread.sleep(PAUSE.toMillis());
        }
    }

    private void complain(PbsException outage) {
        complain("Waiting for a server: " + LaunchException.describe(outage));
    }

    private void complain(String complaint) {
        if (!complaint.equals(lastComplaint)) {
            daemon.progress(complaint);
        }
        lastComplaint = complaint;
    }
}
