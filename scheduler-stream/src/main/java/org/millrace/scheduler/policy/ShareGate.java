package org.millrace.scheduler.policy;

import java.util.List;
import java.util.Optional;
import org.millrace.model.policy.PolicySettings;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.scheduler.fairshare.Fairshare;
import org.millrace.scheduler.ledger.RunningTotals;
import org.millrace.schemas.scheduler.WaitReason;

/** {@code fairshare_enforce_no_shares}. With {@code fair_share} on, the order of jobs already tells entities apart. */
final class ShareGate implements Gate {
    private static final WaitReason NO_SHARES =
            new WaitReason(WaitReason.Rule.NO_SHARES, true, "", "", "", WaitReason.Figures.NONE, List.of());

    private final boolean enforced;
    private final Fairshare fairshare;

    ShareGate(PolicySettings settings, ResourceCatalog catalog) {
        enforced = settings.flag("fair_share") && settings.flag("fairshare_enforce_no_shares");
        fairshare = new Fairshare(settings, catalog);
    }

    @Override
    public Optional<WaitReason> check(Applicant applicant, RunningTotals running) {
        return enforced && !fairshare.givesSharesTo(applicant.holder()) ? Optional.of(NO_SHARES) : Optional.empty();
    }
}
