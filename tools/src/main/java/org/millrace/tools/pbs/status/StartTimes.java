package org.millrace.tools.pbs.status;

import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import org.millrace.model.status.Status;

/** What {@code qstat -T} makes of the times at which jobs started or are expected to. */
final class StartTimes {
    static final String ESTIMATE = "estimated.start_time";

    /** Jobs that have started, then those with an estimate, then the rest. */
    static final Comparator<Status> ORDER = Comparator.<Status>comparingLong(
                    job -> time(job, "stime").orElse(Long.MAX_VALUE))
            .thenComparingLong(job -> time(job, ESTIMATE).orElse(Long.MAX_VALUE));

    private StartTimes() {}

    /** The estimate in five letters: the further off, the coarser. */
    static String estimate(Status job, ZonedDateTime now) {
        return time(job, ESTIMATE)
                .filter(seconds -> seconds >= now.toEpochSecond())
                .filter(seconds -> "QSB".contains(job.get("job_state").orElse("")))
                .map(seconds -> Instant.ofEpochSecond(seconds).atZone(now.getZone()))
                .map(start -> start.format(DateTimeFormatter.ofPattern(pattern(start, now), Locale.US)))
                .orElse("--");
    }

    private static String pattern(ZonedDateTime start, ZonedDateTime now) {
        if (start.toLocalDate().equals(now.toLocalDate())) {
            return "HH:mm";
        }
        if (start.isBefore(now.plusWeeks(1))) {
            return "EEEHH";
        }
        int years = start.getYear() - now.getYear();
        if (years == 0) {
            return "MMM";
        }
        return years < 5 ? "yyyy" : "'>5yrs'";
    }

    private static Optional<Long> time(Status job, String attribute) {
        return job.get(attribute).map(Long::parseLong);
    }
}
