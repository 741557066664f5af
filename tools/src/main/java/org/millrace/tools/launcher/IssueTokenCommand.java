package org.millrace.tools.launcher;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.call.Call;
import org.millrace.model.access.BearerToken;
import org.millrace.model.error.PbsException;
import org.millrace.server.identity.LocalAccounts;
import org.millrace.tools.LaunchException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "token",
        description = {
            "Print a new token: for the REST API, with its user's permissions, or for an agent to join with.",
            "The cluster keeps only its hash, so it cannot be shown again."
        },
        subcommands = {ListTokensCommand.class, RevokeTokensCommand.class},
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

    @Option(
            names = "--join",
            split = ",",
            paramLabel = "HOST",
            description = "Let an agent join as one of these hosts. A * stands for any text.")
    List<String> hosts = new ArrayList<>();

    @Option(names = "--reusable", description = "Let any number of agents join with it, such as diskless nodes.")
    boolean reusable;

    @Spec
    @Nullable
    CommandSpec spec;

    @Override
    public Integer call() {
        Duration lasts = parseLifetime(lifetime);
        System.out.println(hosts.isEmpty() ? issueForUser(lasts) : issueForJoining(lasts));
        return 0;
    }

    private String issueForJoining(Duration lasts) {
        if (user != null) {
            throw new LaunchException("--user does not go with --join: a join token stands for no user.");
        }
        String token = BearerToken.generate();
        ask(pbs -> pbs.call(new Call.AddJoinToken(BearerToken.hash(token), lasts.toSeconds(), hosts, reusable)));
        return token;
    }

    private String issueForUser(Duration lasts) {
        if (reusable) {
            throw new LaunchException("--reusable goes with --join.");
        }
        if (user != null && new LocalAccounts().identify(user).groups().isEmpty()) {
            throw new LaunchException("this machine has no user " + user + ".");
        }
        return ask(pbs -> pbs.issueTokenFor(user, lasts));
    }

    void requireNoOptions(String subcommand) {
        var given = Objects.requireNonNull(spec).commandLine().getParseResult().matchedOptions();
        if (!given.isEmpty()) {
            throw new LaunchException(given.get(0).longestName() + " before " + subcommand + " means nothing.");
        }
    }

    static String ask(Function<Ifl, String> request) {
        try (Ifl pbs = Ifl.connect()) {
            return explaining(() -> request.apply(pbs));
        }
    }

    static <T> T explaining(Supplier<T> request) {
        try {
            return request.get();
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
