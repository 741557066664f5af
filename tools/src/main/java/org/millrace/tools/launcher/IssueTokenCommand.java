package org.millrace.tools.launcher;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.ClusterHome;
import org.millrace.ifl.Ifl;
import org.millrace.model.error.PbsException;
import org.millrace.server.identity.LocalAccounts;
import org.millrace.tools.launcher.daemon.LaunchException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "token",
        description = {
            "Print a new bearer token for the REST API.",
            "It has its user's permissions. The cluster keeps only its hash, so it cannot be shown again."
        },
        footer = {
            "%nExample:",
            "  curl -H \"Authorization: Bearer $(millrace token)\" \\",
            "    \"$(millrace status --json | jq -r .url)/api/v1/jobs\""
        })
final class IssueTokenCommand implements Callable<Integer> {
    private static final Pattern LIFETIME = Pattern.compile("(\\d{1,9})([smhd]?)");

    @Option(
            names = "--lifetime",
            paramLabel = "TIME",
            description = "How long it lasts, such as 90s, 30m, 12h or 365d. By default 1d.")
    String lifetime = "1d";

    @Option(names = "--user", paramLabel = "NAME", description = "Whom it stands for, if not you. Only for managers.")
    @Nullable
    String user;

    @Override
    public Integer call() {
        Duration lasts = parseLifetime(lifetime);
        if (user != null && new LocalAccounts().identify(user).groups().isEmpty()) {
            throw new LaunchException("this machine has no user " + user + ".");
        }
        try (Ifl pbs = Ifl.connect(ClusterHome.find(System.getenv()))) {
            System.out.println(user == null ? pbs.issueToken(lasts) : pbs.issueTokenFor(user, lasts));
            return 0;
        } catch (PbsException refused) {
            throw new LaunchException(
                    refused.getMessage() + (refused.advice().isEmpty() ? "" : ": " + refused.advice()));
        }
    }

    private static Duration parseLifetime(String text) {
        Matcher parts = LIFETIME.matcher(text);
        if (!parts.matches()) {
            throw new LaunchException("--lifetime takes a time such as 90s, 30m, 12h or 365d, not " + text + ".");
        }
        long count = Long.parseLong(parts.group(1));
        return switch (parts.group(2)) {
            case "d" -> Duration.ofDays(count);
            case "h" -> Duration.ofHours(count);
            case "m" -> Duration.ofMinutes(count);
            default -> Duration.ofSeconds(count);
        };
    }
}
