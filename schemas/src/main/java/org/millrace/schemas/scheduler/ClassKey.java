package org.millrace.schemas.scheduler;

import java.util.List;
import java.util.SortedMap;
import org.millrace.model.request.Chunk;
import org.millrace.model.request.Place;
import org.millrace.schemas.admission.Tally;

/**
 * All that decides whether a request can start. Requests with equal keys start or wait alike.
 *
 * @param holder with an empty user, group or project where no rule looks at it
 * @param resources only the job-wide ones that some rule looks at
 * @param sortValues what the order of jobs reads of it
 * @param deferred its {@code alt_wait} is not over
 */
public record ClassKey(
        Tally.Holder holder,
        List<Chunk> chunks,
        Place place,
        SortedMap<String, String> resources,
        List<String> sortValues,
        boolean deferred) {}
