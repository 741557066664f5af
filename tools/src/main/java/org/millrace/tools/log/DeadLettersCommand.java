package org.millrace.tools.log;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.topic.Codecs;
import org.millrace.schemas.topic.DeadLetter;
import org.millrace.server.events.AnswerFeed;
import org.millrace.server.log.DeadLetterOffice;
import org.millrace.server.log.DeadLetters;
import org.millrace.server.snapshot.Restoration;
import org.millrace.tools.launcher.daemon.LocalCluster;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "dead-letters",
        description = {
            "List the commands that could not be processed, and why.",
            "One marked ALARM was a message between owners, so some work is left undone. For managers only."
        },
        footer = {"%nExample:", "  millrace dead-letters", "  millrace dead-letters --resend 3"})
public final class DeadLettersCommand implements Callable<Integer> {
    static final class Listing {
        @Option(names = "--all", description = "Also list those that were resent or dismissed.")
        boolean all;

        @Option(names = "--json", description = "Print each as a line of JSON.")
        boolean json;
    }

    static final class Mode {
        @ArgGroup(exclusive = false)
        Listing listing = new Listing();

        @Option(names = "--resend", paramLabel = "N", description = "Send letter N to its owner again.")
        @Nullable
        Integer resend;

        @Option(names = "--dismiss", paramLabel = "N", description = "Take letter N off the list, and end its alarm.")
        @Nullable
        Integer dismiss;
    }

    @ArgGroup
    Mode mode = new Mode();

    @Override
    public Integer call() throws IOException {
        try (ClusterLog log = ClusterLog.of(LocalCluster.find());
                DeadLetters letters = new DeadLetters(log.kafka(), log.wire())) {
            if (mode.resend == null && mode.dismiss == null) {
                list(letters.current());
                return 0;
            }
            try (DeadLetterOffice office = new DeadLetterOffice(log.kafka(), log.wire(), letters)) {
                if (mode.resend != null) {
                    resend(mode.resend, office, log);
                } else if (mode.dismiss != null) {
                    office.dismiss(mode.dismiss);
                    System.out.println("Dismissed dead letter " + mode.dismiss + ".");
                }
            }
        }
        return 0;
    }

    private static void resend(int number, DeadLetterOffice office, ClusterLog log) {
        Optional<Origin> request = office.resend(number, log.shards());
        System.out.println(
                "Sent dead letter " + number + " again. If it fails again, it is listed under a new number.");
        request.ifPresent(origin -> {
            try (AnswerFeed feed = new AnswerFeed(
                    log.kafka(), log.wire(), log.shards(), Restoration.trimmedAnswers(log.kafka(), log.wire()))) {
                feed.answers()
                        .await(origin)
                        .exceptionally(silence -> SendCommand.UNANSWERED)
                        .join()
                        .orThrow();
            }
        });
    }

    private void list(List<DeadLetters.Entry> all) {
        List<String> lines = all.stream()
                .filter(entry -> mode.listing.all || entry.state() == DeadLetters.State.OPEN)
                .map(entry -> mode.listing.json ? asJson(entry) : asText(entry))
                .toList();
        new Output().print(lines.isEmpty() && !mode.listing.json ? List.of("No dead letters.") : lines);
    }

    private static String asText(DeadLetters.Entry entry) {
        DeadLetter letter = entry.letter();
        return "%-4d %s  %-9s  %s/%d, offset %d: %s"
                .formatted(
                        entry.number(),
                        Moments.show(letter.at()),
                        entry.isAlarm() ? "ALARM" : entry.state().word(),
                        letter.topic(),
                        letter.partition(),
                        letter.offset(),
                        letter.reason().replaceAll("\\p{C}", " "));
    }

    private static String asJson(DeadLetters.Entry entry) {
        ObjectNode letter = Codecs.DEAD_LETTER.toJson(entry.letter()).without("value");
        return letter.objectNode()
                .put("number", entry.number())
                .put("state", entry.state().word())
                .put("alarm", entry.isAlarm())
                .setAll(letter)
                .toString();
    }
}
