package org.millrace.server.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.millrace.model.access.BearerToken;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.resource.ValueType;
import org.millrace.model.status.Criterion;
import org.millrace.model.status.Criterion.Comparison;
import org.millrace.model.status.Query;
import org.millrace.projections.job.JobCriteria;
import org.millrace.projections.query.Page;

/** Reads the parameters of a listing as a query. */
final class ListQueries {
    static final Parameter ATTRIBUTES = Parameter.list("attributes", "The attributes to show. By default, all.");

    static final Parameter AT = Parameter.text(
            "at",
            "Answer as of this time, such as `2030-12-25T15:30:00Z` or `2h ago`. The server's `event_history_start` is the earliest.");

    private static final int USUAL_LIMIT = 100;
    private static final int LARGEST_LIMIT = 10_000;
    private static final Pattern CONDITION =
            Pattern.compile("\\s*([\\w.-]+)\\s*(!=|<=|>=|==|=|<|>)\\s*(.*)", Pattern.DOTALL);
    private static final Map<String, Comparison> COMPARISONS = Map.of(
            "=",
            Comparison.EQ,
            "==",
            Comparison.EQ,
            "!=",
            Comparison.NE,
            "<",
            Comparison.LT,
            "<=",
            Comparison.LE,
            ">",
            Comparison.GT,
            ">=",
            Comparison.GE);

    private ListQueries() {}

    static List<Parameter> parametersOf(ObjectKind kind) {
        List<Parameter> all = new ArrayList<>(List.of(
                ATTRIBUTES,
                AT,
                Parameter.list(
                        "where",
                        "A condition such as `Resource_List.ncpus>=4`, with = != < <= > or >=. All must hold."),
                Parameter.number(
                        "limit", 1, LARGEST_LIMIT, "The most items in a page. By default " + USUAL_LIMIT + "."),
                Parameter.text("cursor", "The `next` of the page before."),
                Parameter.flag("reverse", "From the last to the first."),
                Parameter.FORMAT));
        if (kind == ObjectKind.JOB) {
            all.add(Parameter.list("user", "Jobs of any of these users."));
            all.add(Parameter.list("state", "Jobs in any of these states, as letters."));
            all.add(Parameter.text("name", "Jobs with this `Job_Name`."));
            all.add(Parameter.text(
                    "search",
                    "Jobs that have each of these words in their id, name, owner, queue, project or vnodes."));
            all.add(Parameter.flag("history", "Finished jobs too. Asking for state F implies it."));
            all.add(Parameter.flag("subjobs", "After each array, its subjobs."));
        } else if (kind == ObjectKind.NODE) {
            all.add(Parameter.flag("by_host", "One item for each host, summed over its vnodes."));
        }
        return all;
    }

    static Query of(ObjectKind kind, Parameters given) {
        List<Criterion> criteria = new ArrayList<>();
        given.attributes()
                .forEach((name, values) ->
                        values.forEach(value -> criteria.add(criterion(kind, name, Comparison.EQ, value))));
        given.all("where").forEach(text -> criteria.add(condition(kind, text)));
        given.text("user")
                .ifPresent(any -> criteria.add(Criterion.is("User_List", String.join(",", given.items("user")))));
        given.text("state")
                .ifPresent(any -> criteria.add(Criterion.is("job_state", String.join("", given.items("state")))));
        given.text("name").ifPresent(name -> criteria.add(Criterion.is("Job_Name", name)));
        given.text("search").ifPresent(words -> criteria.add(Criterion.is(JobCriteria.SEARCH, words)));
        Query query = atGivenMoment(new Query(kind, List.of(), given.items("attributes"), criteria, Set.of()), given);
        if (given.flag("history").orElse(criteria.stream().anyMatch(ListQueries::asksForFinished))) {
            query = query.with(Query.Option.HISTORY);
        }
        if (given.flag("subjobs").orElse(false)) {
            query = query.with(Query.Option.SUBJOBS);
        }
        return given.flag("by_host").orElse(false) ? query.with(Query.Option.BY_HOST) : query;
    }

    static Query atGivenMoment(Query query, Parameters given) {
        return given.time(AT.name()).map(query::at).orElse(query);
    }

    private static boolean asksForFinished(Criterion criterion) {
        return criterion.attribute().equalsIgnoreCase("job_state")
                && criterion.comparison() == Comparison.EQ
                && criterion.value().contains("F");
    }

    private static Criterion condition(ObjectKind kind, String text) {
        Matcher parts = CONDITION.matcher(text);
        if (!parts.matches()) {
            throw Parameters.illegal("where", "write an attribute, one of = != < <= > >=, and a value, not " + text);
        }
        return criterion(kind, parts.group(1), requireNonNull(COMPARISONS.get(parts.group(2))), parts.group(3));
    }

    private static Criterion criterion(ObjectKind kind, String attribute, Comparison comparison, String value) {
        Optional<Instant> moment = kind.attributes().require(attribute).type() == ValueType.TIMESTAMP
                ? Parameters.parseTime(value)
                : Optional.empty();
        return new Criterion(
                attribute,
                comparison,
                moment.map(time -> Long.toString(time.getEpochSecond())).orElse(value));
    }

    static Page.Wanted pageOf(ObjectKind kind, Parameters given) {
        boolean reversed = given.flag("reverse").orElse(false);
        String after = given.text("cursor")
                .map(cursor -> placeIn(cursor, kind, reversed))
                .orElse(null);
        return new Page.Wanted(after, given.number("limit").orElse(USUAL_LIMIT), reversed);
    }

    /** The check at its start tells a cursor that is damaged, or that is of another listing. */
    static String cursorAt(String place, ObjectKind kind, boolean reversed) {
        String check = BearerToken.hash(kind + " " + reversed + " " + place).substring(0, 8);
        return Base64.getUrlEncoder().withoutPadding().encodeToString((check + ":" + place).getBytes(UTF_8));
    }

    private static String placeIn(String cursor, ObjectKind kind, boolean reversed) {
        String decoded;
        try {
            decoded = new String(Base64.getUrlDecoder().decode(cursor), UTF_8);
        } catch (IllegalArgumentException notBase64) {
            decoded = "";
        }
        String place = decoded.substring(decoded.indexOf(':') + 1);
        if (!cursorAt(place, kind, reversed).equals(cursor)) {
            throw Parameters.illegal(
                    "cursor",
                    "send the next of a page of " + KindNames.plural(kind) + " in the same order, as it was received");
        }
        return place;
    }
}
