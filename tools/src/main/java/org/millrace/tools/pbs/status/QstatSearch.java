package org.millrace.tools.pbs.status;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.millrace.ifl.Ifl;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.job.JobRef;
import org.millrace.model.status.Criterion;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.tools.pbs.UsageException;
import org.millrace.tools.pbs.control.Destination;
import org.millrace.tools.pbs.control.Failures;
import org.millrace.tools.pbs.control.ThisServer;

/** Finds what qstat's operands name, and reports each one that names nothing. */
final class QstatSearch {
    private final Ifl pbs;
    private final ThisServer server;
    private final Failures failures;

    QstatSearch(Ifl pbs, ThisServer server, Failures failures) {
        this.pbs = pbs;
        this.server = server;
        this.failures = failures;
    }

    Stream<Status> servers(List<String> names) {
        names.forEach(name -> server.mustBe(name.strip().replaceFirst("^@", "")));
        return stream(pbs.query(Query.all(ObjectKind.SERVER)));
    }

    Stream<Status> queues(List<String> operands) {
        List<Status> found = new ArrayList<>();
        for (String operand : orEverything(operands)) {
            destination(operand).ifPresent(destination -> queuesAt(destination).forEach(found::add));
        }
        return found.stream();
    }

    Stream<Status> jobs(List<String> operands, QstatOptions options) {
        List<Stream<Status>> found = new ArrayList<>();
        List<String> ids = new ArrayList<>();
        for (String operand :
                options.hasAny("E") && !operands.isEmpty() ? byNumber(operands) : orEverything(operands)) {
            if (JobRef.isWellFormed(operand)) {
                ids.add(operand.strip());
                continue;
            }
            found.add(named(List.copyOf(ids), options));
            ids.clear();
            if (startsAsJobId(operand)) {
                failures.addMalformed(Failures.malformedJobId(operand));
            } else {
                destination(operand).ifPresent(destination -> found.add(jobsAt(destination, options)));
            }
        }
        found.add(named(ids, options));
        Stream<Status> jobs = found.stream().flatMap(Function.identity());
        return options.hasAny("T") ? jobs.sorted(StartTimes.ORDER) : jobs;
    }

    private Stream<Status> named(List<String> ids, QstatOptions options) {
        if (ids.isEmpty()) {
            return Stream.empty();
        }
        Listing listing = pbs.query(options.jobQuery().named(ids));
        for (Listing.Missing missing : listing.missing()) {
            String id = server.fullId(missing.name());
            failures.add(
                    missing.error(),
                    missing.error() == PbsError.JOB_FINISHED
                            ? id + " Job has finished, use -x or -H to obtain historical job information"
                            : missing.error().text() + " " + id);
        }
        return stream(listing);
    }

    private Stream<Status> jobsAt(Destination destination, QstatOptions options) {
        Query query = options.narrowed(options.jobQuery());
        if (!destination.queue().isEmpty()) {
            if (queuesAt(destination).findAny().isEmpty()) {
                return Stream.empty();
            }
            query = query.where(Criterion.is("queue", destination.queue()));
        }
        Stream<Status> jobs = stream(pbs.query(query));
        return options.hasAny("J") ? jobs.filter(job -> job.name().contains("[")) : jobs;
    }

    private Stream<Status> queuesAt(Destination destination) {
        Listing listing = pbs.query(Query.all(ObjectKind.QUEUE).named(destination.queues()));
        listing.missing()
                .forEach(queue -> failures.add(queue.error(), queue.error().text() + " " + queue.name()));
        return stream(listing);
    }

    private Optional<Destination> destination(String operand) {
        Destination destination;
        try {
            destination = Destination.parse(operand);
        } catch (PbsException malformed) {
            failures.addMalformed(malformed.getMessage());
            return Optional.empty();
        }
        server.mustBe(destination.server());
        return Optional.of(destination);
    }

    private static List<String> byNumber(List<String> ids) {
        if (!ids.stream().allMatch(QstatSearch::startsAsJobId)) {
            throw new UsageException("Express option can only be used with job ids");
        }
        Comparator<String> order = Comparator.comparingLong(id ->
                JobRef.isWellFormed(id) ? JobRef.parse(id, anyServer -> true).number() : 0);
        return ids.stream().sorted(order).toList();
    }

    private static boolean startsAsJobId(String operand) {
        return !operand.isBlank() && Character.isDigit(operand.strip().charAt(0));
    }

    private static List<String> orEverything(List<String> operands) {
        return operands.isEmpty() ? List.of("@") : operands;
    }

    private static Stream<Status> stream(Listing listing) {
        return StreamSupport.stream(listing.found().spliterator(), false);
    }
}
