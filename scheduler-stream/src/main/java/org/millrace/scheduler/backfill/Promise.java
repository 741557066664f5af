package org.millrace.scheduler.backfill;

import java.time.Instant;
import java.util.List;
import org.millrace.model.calendar.Span;
import org.millrace.model.job.JobId;
import org.millrace.scheduler.calendar.Booking;
import org.millrace.scheduler.ledger.Walltimes;
import org.millrace.schemas.backfill.TopJob;
import org.millrace.schemas.scheduler.Allocation;

/** A start that is planned in one pass, and what it takes from the calendar. */
record Promise(Contender contender, TopJob top, Booking booking) {
    /** For a top job. */
    static Promise of(Contender contender, Instant start, Allocation allocation) {
        return over(Span.lasting(start, Walltimes.held(contender.applicant().amounts())), contender, allocation);
    }

    /** For a job that would overtake the top jobs. If it is endless, it is in the way of them all. */
    static Promise toStart(Contender contender, Instant now, Allocation allocation) {
        return over(contender.from(now), contender, allocation);
    }

    private static Promise over(Span span, Contender contender, Allocation allocation) {
        JobId job = contender.job();
        Span provisionedToo = new Span(span.from(), span.to().plus(allocation.delay()));
        return new Promise(
                contender,
                new TopJob(job, contender.candidate().version(), span.from(), allocation),
                new Booking(job.toString(), provisionedToo, allocation, contender.request(), null));
    }

    static List<Booking> bookings(List<Promise> promises) {
        return promises.stream().map(Promise::booking).toList();
    }

    Instant start() {
        return top.start();
    }
}
