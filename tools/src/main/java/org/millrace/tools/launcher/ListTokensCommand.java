package org.millrace.tools.launcher;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.ClusterHome;
import org.millrace.ifl.http.Route;
import org.millrace.ifl.http.TokenListing;
import org.millrace.model.access.TokenSummary;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "list",
        description = "List your tokens, or as a manager all. Their secrets cannot be shown.",
        footer = {"%nExample:", "  millrace token list"})
final class ListTokensCommand implements Runnable {
    private static final String LINE = "%-12s  %-13s  %-20s  %s%n";

    @ParentCommand
    @Nullable
    IssueTokenCommand parent;

    @Override
    public void run() {
        Objects.requireNonNull(parent).requireNoOptions("list");
        List<TokenSummary> tokens = IssueTokenCommand.explaining(
                () -> TokenListing.fetch(Route.to(ClusterHome.find(System.getenv())), Duration.ofMinutes(1)));
        System.out.printf(LINE, "ID", "KIND", "EXPIRES", "FOR");
        tokens.stream()
                .sorted(Comparator.comparing(TokenSummary::kind)
                        .thenComparing(TokenSummary::holder)
                        .thenComparing(ListTokensCommand::expiryOf))
                .forEach(token -> System.out.printf(
                        LINE,
                        token.id(),
                        token.kind().name().toLowerCase(Locale.ROOT).replace('_', '-'),
                        expiryOf(token),
                        token.holder()));
    }

    private static String expiryOf(TokenSummary token) {
        Long seconds = token.expiresAt();
        return seconds == null ? "never" : Instant.ofEpochSecond(seconds).toString();
    }
}
