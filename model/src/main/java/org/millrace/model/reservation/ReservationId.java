package org.millrace.model.reservation;

import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.millrace.model.attribute.Allowed;
import org.millrace.model.error.PbsError;

/** A reservation's name. Its number comes from the same series as those of jobs. */
public record ReservationId(Sort sort, long number) {
    private static final Pattern FORM = Pattern.compile("([RSM])(\\d{1,18})(?:\\.([\\w.:-]+))?(?:@([\\w.:-]+))?");

    /** The three sorts of reservation, each with the letter that its ids start with. */
    public enum Sort {
        ADVANCE("R"),
        STANDING("S"),
        MAINTENANCE("M");

        private final String letter;

        Sort(String letter) {
            this.letter = letter;
        }
    }

    public static boolean isWellFormed(String text) {
        return FORM.matcher(text.strip()).matches();
    }

    /** Reads an id as typed. One that names another server is unknown here. */
    public static ReservationId parse(String text, Predicate<String> isThisServer) {
        Matcher id = FORM.matcher(text.strip());
        if (!id.matches()) {
            throw PbsError.INVALID_REQUEST.saying("illegally formed reservation identifier: " + Allowed.quoted(text));
        }
        if (!Stream.of(id.group(3), id.group(4)).filter(Objects::nonNull).allMatch(isThisServer)) {
            throw PbsError.UNKNOWN_RESERVATION.exception();
        }
        Sort sort = Stream.of(Sort.values())
                .filter(each -> each.letter.equals(id.group(1)))
                .findFirst()
                .orElseThrow();
        return new ReservationId(sort, Long.parseLong(id.group(2)));
    }

    /** The name of its queue: {@code R22}. */
    public String queue() {
        return sort.letter + number;
    }

    /** As users see it: {@code R22.head}. */
    public String at(String server) {
        return queue() + "." + server;
    }

    @Override
    public String toString() {
        return queue();
    }
}
