package org.millrace.tools.pbs.submit;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.millrace.model.alternative.Expansion;
import org.millrace.model.alternative.JsonSelect;
import org.millrace.model.alternative.ResourceLists;
import org.millrace.model.error.PbsException;
import org.millrace.tools.pbs.submit.text.Choice;
import org.millrace.tools.pbs.submit.text.Choice.Target;
import org.millrace.tools.pbs.submit.text.Refusal;

/** Traces a server's refusal back to the options that caused it, since the server knows nothing of lines. */
final class Blame {
    static final int MOST_QUOTES = 8;

    private static final String BARS_ADVICE =
            "|| works only in select and job_wide; for whole requests, give each a -l and put --OR between them";

    private Blame() {}

    /** The refusal, with the options at fault and their places. */
    static Refusal explain(PbsException refusal, Choices choices, RequestList requests) {
        List<Choice> culprits = culprits(refusal, choices, requests);
        boolean barsAreMisplaced = culprits.stream()
                .anyMatch(choice -> choice.target() == Target.RESOURCE
                        && choice.value().contains("||")
                        && Expansion.isPlain(Map.of(choice.name(), choice.value())));
        return Refusal.of(
                barsAreMisplaced ? refusal.advising(refusal.advice() + "\n" + BARS_ADVICE) : refusal,
                culprits.stream().map(Choice::quote).toList());
    }

    /** None if the refusal is not about an option. */
    private static List<Choice> culprits(PbsException refusal, Choices choices, RequestList requests) {
        List<Choice> all = Stream.concat(choices.all(Target.ATTRIBUTE).stream(), requests.suspectsOf(refusal).stream())
                .toList();
        return Stream.of(byError(refusal), namedIn(refusal.getMessage()), namedIn(refusal.advice()))
                .map(suspect -> all.stream().filter(suspect).toList())
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse(List.of())
                .stream()
                .limit(MOST_QUOTES)
                .toList();
    }

    private static Predicate<Choice> byError(PbsException refusal) {
        Predicate<Choice> chunks = choice -> ResourceLists.CHUNK_FORMS.contains(choice.name())
                || choice.name().equals(JsonSelect.NAME);
        String message = refusal.getMessage();
        return switch (refusal.error()) {
            case UNKNOWN_QUEUE, QUEUE_NOT_ENABLED, QUEUE_ACCESS_DENIED, ROUTE_REJECTED, BAD_HOST -> is("queue");
            case UNKNOWN_JOB, JOB_FINISHED, BAD_DEPENDENCY -> is("depend");
            case BAD_USER -> is("User_List");
            case BAD_GROUP -> is("group_list");
            case ARRAY_TOO_LARGE -> is("array_indices_submitted");
            case NOT_AN_ARRAY -> is("max_run_subjobs");
            case INVALID_IN_SELECT, DUPLICATE_RESOURCE, NODES_WITH_SELECT, OPERATOR_NOT_ALLOWED -> chunks;
            case INVALID_BESIDE_SELECT -> chunks.or(namedIn(message));
            case UNKNOWN_RESOURCE -> message.contains("Resource_List.") ? namedIn(message) : chunks;
            case BAD_VALUE -> message.contains(" select.") ? chunks : namedIn(message);
            case EXCEEDS_LIMITS -> limited(refusal.advice(), chunks);
            default -> choice -> false;
        };
    }

    /** A limit on a total is broken by the chunks that add up to it. */
    private static Predicate<Choice> limited(String advice, Predicate<Choice> chunks) {
        Set<String> words = words(advice);
        boolean onTotal = Stream.of("ncpus", "nodect", "mpiprocs", "ngpus").anyMatch(words::contains);
        return namedIn(advice)
                .or(chunks.and(choice -> onTotal
                        || words(choice.value()).stream()
                                .anyMatch(word ->
                                        words.contains(word) && choice.value().contains(word + "="))))
                .and(choice -> choice.target() == Target.RESOURCE);
    }

    private static Predicate<Choice> is(String name) {
        return choice -> choice.name().equals(name);
    }

    private static Predicate<Choice> namedIn(String text) {
        Set<String> words = words(text);
        // "queue" is also a plain word in many messages that are not about -q.
        return choice -> !choice.name().equals("queue")
                && (words.contains(choice.name()) || (choice.name().contains(".") && text.contains(choice.name())));
    }

    private static Set<String> words(String text) {
        return Set.copyOf(List.of(text.split("[^\\w-]+")));
    }
}
