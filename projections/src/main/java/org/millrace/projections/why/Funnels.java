package org.millrace.projections.why;

import java.util.List;
import java.util.stream.Collectors;
import org.millrace.model.status.Explanation;
import org.millrace.scheduler.placement.Sieve;

/** Says how many vnodes each constraint of a chunk removes. */
record Funnels(Phrases say) {
    Explanation.Chunks of(Sieve sieve) {
        List<Explanation.Removal> removed = sieve.removals().stream()
                .map(removal -> new Explanation.Removal(constraint(removal), removal.vnodes()))
                .toList();
        return new Explanation.Chunks(sieve.chunks(), sieve.vnodes(), removed, sieve.left(), sieve.room());
    }

    /** As in "Of 4 vnodes: 1 offline, 2 too busy for ncpus=4; 1 left, with room for 1 of the 2 chunks". */
    static String sentence(Explanation.Chunks chunks) {
        String removed = chunks.removed().stream()
                .map(removal -> Phrases.number(removal.vnodes()) + " " + removal.constraint())
                .collect(Collectors.joining(", "));
        String room = chunks.left() == 0 || chunks.count() == 1
                ? ""
                : ", with room for " + Phrases.number(chunks.room()) + " of the "
                        + Phrases.count(chunks.count(), "chunk");
        return "Of " + Phrases.count(chunks.vnodes(), "vnode") + ": " + (removed.isEmpty() ? "none ruled out" : removed)
                + "; " + (chunks.left() == 0 ? "none" : Phrases.number(chunks.left())) + " left" + room + ".";
    }

    private String constraint(Sieve.Removal removal) {
        String term = say.resource(removal.resource(), removal.term());
        return switch (removal.test()) {
            case QUEUE -> "not for its queue";
            case PROPERTY -> "without " + term;
            case TOO_SMALL -> "too small for " + term;
            case DOWN -> "down";
            case OFFLINE -> "offline";
            case BEING_PROVISIONED -> "being provisioned";
            case MAINTENANCE -> "in maintenance";
            case SHARING -> "in use and not to be shared";
            case IN_USE -> "too busy for " + term;
            case CANNOT_BE_PROVISIONED -> "impossible to provision now";
        };
    }
}
