package org.millrace.projections.job;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.millrace.model.error.PbsError;
import org.millrace.model.job.JobId;

/**
 * Where a page of jobs ended. Pages go by number, which no job ever changes, and an array's subjobs follow it.
 *
 * @param index of a subjob; -1 for a job or the array itself
 */
record JobPlace(long number, int index) {
    private static final Pattern FORM = Pattern.compile("(\\d{1,18})/(-1|\\d{1,10})");

    static JobPlace of(JobId job) {
        return new JobPlace(job.number(), Objects.requireNonNullElse(job.index(), -1));
    }

    static JobPlace parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches() || Long.parseLong(parts.group(2)) > Integer.MAX_VALUE) {
            throw PbsError.INVALID_REQUEST.saying("the cursor names no place among the jobs");
        }
        return new JobPlace(Long.parseLong(parts.group(1)), Integer.parseInt(parts.group(2)));
    }

    @Override
    public String toString() {
        return number + "/" + index;
    }
}
