package org.millrace.model.alternative;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.request.Request;
import org.millrace.model.request.ResourceValues;
import org.millrace.model.request.SelectChoices;
import org.millrace.model.resource.ValueType;

/** What holds for the list of a job's or reservation's requests as a whole. Users count them from 1. */
public final class Alternatives {
    /** How long after the job's {@code etime} an alternative becomes eligible. */
    public static final String WAIT = "alt_wait";

    public static final String COUNT = "alternative_count";
    public static final String LIST = "Alternative_List";
    public static final String SELECTED = "selected_alternative";
    public static final String SELECTED_SPEC = "selectedspec";

    private Alternatives() {}

    /** Applies a step to each, by index. Where there are several, a refusal says which one it is about. */
    public static <T> List<T> each(int count, IntFunction<T> step) {
        List<T> results = new ArrayList<>(count);
        for (int index = 0; index < count; index++) {
            try {
                results.add(step.apply(index));
            } catch (PbsException refusal) {
                throw count == 1 || refusal.error().isOutage() ? refusal : about(index, refusal);
            }
        }
        return Collections.unmodifiableList(results);
    }

    public static void checkEach(int count, IntConsumer check) {
        each(count, index -> {
            check.accept(index);
            return index;
        });
    }

    private static PbsException about(int index, PbsException refusal) {
        String which = "in alternative " + (index + 1);
        return refusal.advising(refusal.advice().isEmpty() ? which : which + ": " + refusal.advice());
    }

    public static PbsException emptyGroup() {
        return PbsError.BAD_VALUE
                .about("Resource_List")
                .advising("a group of resources is empty; give -l before and after each --OR, and after --ALL");
    }

    /** A job with nothing eligible would be held under another name. */
    public static void requireFirstEligible(List<Request> requests) {
        String wait = requests.get(0).asked().get(WAIT);
        if (wait != null && ValueType.DURATION.amount(wait) > 0) {
            throw ResourceValues.illegal(
                    WAIT, "the first alternative cannot wait; give alt_wait after --OR, or delay the job with -a");
        }
    }

    /** The first never waits, whatever the defaults say. */
    public static Duration waitOf(List<Request> requests, int index) {
        String wait = index == 0 ? null : requests.get(index).resources().get(WAIT);
        return wait == null ? Duration.ZERO : Duration.ofSeconds(ValueType.DURATION.amount(wait));
    }

    /** Each request as it could be given after {@code -l}, by its number, without resources that are not shown. */
    public static Map<String, String> listed(List<Request> requests, Predicate<String> isShown) {
        Map<String, String> listed = new LinkedHashMap<>();
        for (Request request : requests) {
            StringJoiner argument = new StringJoiner(",");
            if (request.asked().containsKey("select")) {
                argument.add("select=" + selectOf(request));
            }
            request.asked().forEach((name, value) -> {
                if (!name.equals("select") && isShown.test(name)) {
                    argument.add(name + "=" + value.replace(",", "\\,"));
                }
            });
            listed.put(Integer.toString(listed.size() + 1), argument.toString());
        }
        return listed;
    }

    /** Its {@code select} as it was written, less blanks; if none was, the one that it stands for. */
    public static String selectOf(Request request) {
        String written = request.asked().get("select");
        return written == null
                ? request.resources().getOrDefault("select", "")
                : SelectChoices.expand(written).get(0);
    }
}
