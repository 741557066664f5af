package org.millrace.scheduler.order;

import java.util.HashMap;
import java.util.Map;
import org.millrace.model.order.Shares;
import org.millrace.scheduler.fairshare.Fairshare;
import org.millrace.scheduler.policy.Applicant;
import org.millrace.schemas.scheduler.Candidate;

/** {@code fair_share}. What a pass starts counts at once, so that one entity does not get all that has come free. */
final class Deserts implements Criterion {
    private final Fairshare fairshare;
    private final Shares shares;
    private final Map<String, Double> expected = new HashMap<>();
    private final Map<String, double[]> debts = new HashMap<>();

    Deserts(Fairshare fairshare, Shares shares) {
        this.fairshare = fairshare;
        this.shares = shares;
    }

    @Override
    public double[] place(Candidate candidate, Applicant request) {
        return debts.computeIfAbsent(fairshare.entityOf(request.holder()), entity -> shares.debts(entity, expected));
    }

    @Override
    public void started(Applicant request) {
        shares.charge(expected, fairshare.entityOf(request.holder()), fairshare.expectedCost(request.amounts()));
        debts.clear();
    }
}
