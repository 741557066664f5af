package org.millrace.model.reservation;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Verb;
import org.millrace.model.error.PbsError;
import org.millrace.model.request.Place;
import org.millrace.model.request.Request;

/** What marks a queue as a reservation's. */
public final class ReservedQueues {
    /** Holds the reservation's id. */
    public static final String RESERVATION = "reservation";

    /** Holds how the reservation shares its vnodes, as {@code place} would say it. */
    public static final String SHARING = "reservation_sharing";

    /** Lists the site's resources that the reservation names, which cannot be deleted meanwhile. */
    public static final String RESOURCES = "reservation_resources";

    private ReservedQueues() {}

    public static boolean isReserved(ConfigObject queue) {
        return queue.attributes().containsKey(RESERVATION);
    }

    /** Whether a job that shares in the first way would take more than a reservation that shares in the second. */
    public static boolean exceeds(Place.Sharing job, Place.Sharing reserved) {
        return job.compareTo(Place.Sharing.EXCL) >= 0 && job.compareTo(reserved) > 0;
    }

    /** Refuses a job that wants vnodes or hosts to itself in a reservation that shares them with others. */
    public static void requireCompatible(Request job, ConfigObject queue) {
        queue.text(SHARING)
                .map(word -> Place.Sharing.valueOf(word.toUpperCase(Locale.ROOT)))
                .filter(reserved -> exceeds(job.place().sharing(), reserved))
                .ifPresent(reserved -> {
                    throw PbsError.JOB_RESERVATION_CONFLICT
                            .exception()
                            .advising("the job's place is more exclusive than that of reservation " + queue.name());
                });
    }

    /** Refuses to delete a reservation's queue, or to change where its jobs go. */
    public static void requireLeftToReservation(ConfigObject queue, Verb verb, List<Setting> settings) {
        if (verb == Verb.DELETE) {
            throw PbsError.OBJECT_BUSY
                    .exception()
                    .advising("pbs_rdel " + queue.name() + " deletes the reservation and its queue");
        }
        for (Setting setting : settings) {
            if (verb == Verb.SET
                    && Stream.of("partition", "queue_type").anyMatch(setting.attribute()::equalsIgnoreCase)) {
                throw PbsError.READ_ONLY
                        .about(" " + setting.attribute())
                        .advising("it is set by the queue's reservation");
            }
        }
    }
}
