package org.millrace.scheduler.order;

import java.util.Arrays;
import java.util.List;
import org.millrace.scheduler.policy.Applicant;
import org.millrace.schemas.scheduler.Candidate;

/** Where a request stands by each criterion, the most important first. */
final class Standing implements Comparable<Standing> {
    private final double[][] places;

    Standing(List<Criterion> criteria, Candidate candidate, Applicant request) {
        places = criteria.stream()
                .map(criterion -> criterion.place(candidate, request))
                .toArray(double[][]::new);
    }

    @Override
    public int compareTo(Standing other) {
        return Arrays.compare(places, other.places, Arrays::compare);
    }
}
