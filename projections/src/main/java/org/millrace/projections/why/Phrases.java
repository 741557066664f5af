package org.millrace.projections.why;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.millrace.model.job.JobId;
import org.millrace.projections.job.JobIndex;
import org.millrace.projections.query.Viewer;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.scheduler.Allocation;

/** Times, numbers and names as one viewer is to read them. */
record Phrases(Viewer viewer, JobIndex jobs, Instant now, ZoneId zone) {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss z", Locale.ENGLISH);
    private static final int LONGEST_PLACEMENT = 200;
    private static final int MOST_NAMED = 5;

    String time(Instant time) {
        return time(time, zone);
    }

    static String time(Instant time, ZoneId zone) {
        return TIME.format(time.atZone(zone));
    }

    /** With how far off that is. */
    String future(Instant time) {
        return time(time) + (time.isAfter(now) ? " (in " + length(Duration.between(now, time)) + ")" : "");
    }

    /** In its two largest units. */
    static String length(Duration length) {
        if (length.toDays() > 0) {
            return length.toDays() + " d " + length.toHoursPart() + " h";
        }
        if (length.toHours() > 0) {
            return length.toHours() + " h " + length.toMinutesPart() + " min";
        }
        return (length.toMinutes() > 0 ? length.toMinutes() + " min " : "") + length.toSecondsPart() + " s";
    }

    static String count(long number, String noun) {
        return number(number) + " " + noun + (number == 1 ? "" : "s");
    }

    static String number(long number) {
        return String.format(Locale.ENGLISH, "%,d", number);
    }

    /** The first few, and how many more there are. */
    static String some(List<String> items) {
        String first = String.join(", ", items.subList(0, Math.min(items.size(), MOST_NAMED)));
        return items.size() > MOST_NAMED ? first + " and " + (items.size() - MOST_NAMED) + " more" : first;
    }

    String id(JobId job) {
        return job.at(viewer.config().serverName());
    }

    /** The job, if it is known and the viewer may see it. */
    Optional<Job> visible(JobId job) {
        return jobs.find(job).filter(found -> viewer.seesJobsOf().test(found.owner()));
    }

    String otherJob(JobId job) {
        return visible(job).isPresent() ? "job " + id(job) : "another user's job";
    }

    String resource(String name, String said) {
        return viewer.seesResource(name) ? said : "a hidden resource";
    }

    /** As {@code exec_vnode}. */
    String vnodes(Allocation allocation) {
        return viewer.view(allocation).execVnode();
    }

    String vnodesInBrief(Allocation allocation) {
        String whole = vnodes(allocation);
        return whole.length() <= LONGEST_PLACEMENT
                ? whole
                : some(allocation.slots().stream()
                        .map(Allocation.Slot::vnode)
                        .distinct()
                        .toList());
    }
}
