package org.millrace.commands.admission.job;

import org.millrace.model.Limits;
import org.millrace.model.config.StoredSize;
import org.millrace.model.error.PbsError;
import org.millrace.model.request.Request;
import org.millrace.schemas.job.JobSpec;

/**
 * Bounds what a job asks for. Its row must still fit one record once it holds a placement of 10,000 chunks, and so
 * must an approved change, which carries the spec before, the changes and the spec after.
 */
final class SpecSize {
    private static final int MOST_BYTES = Limits.RECORD_BYTES / 4;
    private static final int CHUNK_BYTES = 6;

    private SpecSize() {}

    static void require(JobSpec spec) {
        long bytes = StoredSize.of(spec.attributes())
                + spec.requests().stream().mapToLong(SpecSize::of).sum();
        if (bytes > MOST_BYTES) {
            throw PbsError.TOO_LARGE
                    .exception()
                    .advising("the job's attributes and resources take " + (bytes >> 10) + " KB, and the limit is "
                            + (MOST_BYTES >> 10) + " KB; write equal chunks once, with a count");
        }
    }

    private static long of(Request request) {
        long terms = request.chunks().stream()
                .flatMap(chunk -> chunk.terms().stream())
                .mapToLong(term -> StoredSize.of(term.resource()) + StoredSize.of(term.value()))
                .sum();
        long chunks = (long) request.chunks().size() * CHUNK_BYTES;
        return StoredSize.of(request.asked()) + StoredSize.of(request.resources()) + chunks + terms;
    }
}
