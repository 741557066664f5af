package org.millrace.tools.pbs.status;

import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.resource.Size;
import org.millrace.model.status.Criterion;
import org.millrace.model.status.Query;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.UsageException;
import org.millrace.tools.pbs.status.layout.Format;

/** What qstat's options ask for, once they are known to go together. */
final class QstatOptions {
    /** The options that choose the layout of {@code -a}. */
    private static final String REQUEST_LAYOUT = "airHTunsGM";

    enum Subject {
        JOBS("Job Id", "Jobs"),
        QUEUES("Queue", "Queue"),
        SERVER("Server", "Server");

        final String title;
        final String jsonKey;

        Subject(String title, String jsonKey) {
            this.title = title;
            this.jsonKey = jsonKey;
        }
    }

    private final Arguments arguments;
    private final Format format;
    private final String letters;

    QstatOptions(Arguments arguments) {
        this.arguments = arguments;
        this.format = Format.of(arguments);
        this.letters = arguments.options().stream()
                .map(Arguments.Given::name)
                .filter(name -> name.length() == 1)
                .collect(Collectors.joining());
        Stream.of("airHq", "GM", "QBq", "qf").forEach(this::allowOneOf);
        if (hasAny("QB") && hasAny(REQUEST_LAYOUT)) {
            throw conflict("-Q and -B do not take the options for jobs");
        }
        if (format != Format.DEFAULT && !isFull()) {
            throw conflict("-F goes with -f, and not with -n or -s");
        }
        if (hasAny("1") && !hasAny("nsf")) {
            throw conflict("-1 goes with -n, -s or -f");
        }
    }

    boolean hasAny(String options) {
        return count(options) > 0;
    }

    Subject subject() {
        if (hasAny("B")) {
            return Subject.SERVER;
        }
        return hasAny("Qq") ? Subject.QUEUES : Subject.JOBS;
    }

    boolean isFull() {
        return hasAny("f") && !hasAny("ns");
    }

    boolean showsRequests() {
        return hasAny(REQUEST_LAYOUT);
    }

    Format format() {
        return format;
    }

    String delimiter() {
        return Format.delimiter(arguments);
    }

    /** Asks for what the view shows of jobs, without narrowing down which. */
    Query jobQuery() {
        Query query = Query.all(ObjectKind.JOB);
        if (!isFull()) {
            query = query.showing(showsRequests() ? RequestTable.attributes(this) : JobTable.attributes(this));
        }
        query = hasAny("xH") ? query.with(Query.Option.HISTORY) : query;
        return hasAny("t") ? query.with(Query.Option.SUBJOBS) : query;
    }

    /** Narrows a listing. Jobs that are named are shown whatever their state or owner. */
    Query narrowed(Query listing) {
        Query query = listing;
        if (hasAny("u")) {
            query = query.where(Criterion.is("User_List", String.join(",", arguments.values("u"))));
        }
        if (hasAny("i")) {
            return query.where(Criterion.is("job_state", "EHQTW"));
        }
        if (hasAny("r")) {
            return query.where(Criterion.is("job_state", "RS"));
        }
        return hasAny("H") ? query.where(Criterion.is("job_state", "MFX")) : query;
    }

    /** A size in at most four digits, rounded up, in the unit that -G or -M asks for. */
    String size(String value) {
        String units = " kmgtpe";
        Size size = Size.parse(value).orElseThrow();
        int power = size.power();
        long amount = size.bytes();
        if (hasAny("G")) {
            power = units.indexOf('g');
        } else if (hasAny("M")) {
            power = units.indexOf('m');
            amount = divideUp(amount, Long.BYTES);
        }
        amount = divideUp(amount, 1L << (10 * power));
        for (; amount > 9999; power++) {
            amount = divideUp(amount, 1024);
        }
        return amount + units.substring(power, power + 1).strip() + (hasAny("M") ? "w" : "b");
    }

    private static long divideUp(long amount, long divisor) {
        return -Math.floorDiv(-amount, divisor);
    }

    private int count(String options) {
        int count = 0;
        for (int i = 0; i < options.length(); i++) {
            count += letters.indexOf(options.charAt(i)) >= 0 ? 1 : 0;
        }
        return count;
    }

    private void allowOneOf(String options) {
        if (count(options) > 1) {
            throw conflict("give only one of -" + String.join(" -", options.split("", 0)));
        }
    }

    private static UsageException conflict(String advice) {
        return new UsageException("conflicting options.", advice);
    }
}
