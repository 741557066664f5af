package org.millrace.scheduler.order;

import java.util.HashMap;
import java.util.Map;
import org.millrace.scheduler.policy.Applicant;
import org.millrace.schemas.scheduler.Candidate;

/** {@code round_robin}: no queue starts a second job in a pass before the others have had the chance of a first. */
final class Rounds implements Criterion {
    private final Map<String, Integer> starts = new HashMap<>();

    @Override
    public double[] place(Candidate candidate, Applicant request) {
        return new double[] {starts.getOrDefault(request.holder().queue(), 0)};
    }

    @Override
    public void started(Applicant request) {
        starts.merge(request.holder().queue(), 1, Integer::sum);
    }
}
