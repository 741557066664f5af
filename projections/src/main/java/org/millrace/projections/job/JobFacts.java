package org.millrace.projections.job;

import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.millrace.projections.LiveFacts;
import org.millrace.schemas.backfill.TopJob;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.scheduler.WaitReason;

/**
 * What a job's status needs from outside its own shard.
 *
 * @param zone for the times in comments
 * @param whyWaiting asks the job's scheduler
 * @param whyEachWaits asks it too, and has the reasons by the number of the alternative
 * @param estimate asks it too
 */
public record JobFacts(
        Layout layout,
        LiveFacts live,
        ZoneId zone,
        Function<Job, Optional<WaitReason>> whyWaiting,
        Function<Job, Map<String, WaitReason>> whyEachWaits,
        Function<Job, Optional<TopJob>> estimate) {}
