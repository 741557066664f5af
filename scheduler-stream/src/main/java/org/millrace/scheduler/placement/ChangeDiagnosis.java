package org.millrace.scheduler.placement;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.scheduler.provision.Wish;
import org.millrace.scheduler.supply.Supply;
import org.millrace.schemas.scheduler.WaitReason;

/** Finds out whether it is provisioning that keeps a demand from its vnodes. */
final class ChangeDiagnosis {
    private ChangeDiagnosis() {}

    /** Places the demand as if no vnode had to change, and says what is wrong with the first that would have to. */
    static Optional<WaitReason> of(Demand demand, Supply supply, ResourceCatalog catalog) {
        FirstFit fit = new FirstFit(supply, catalog);
        if (fit.pick(demand).isPresent()) {
            return Optional.empty();
        }
        List<Wish> wishes = demand.inOrder().stream()
                .flatMap(chunks ->
                        Collections.nCopies(chunks.count(), chunks.shape().wish()).stream())
                .toList();
        return fit.pick(demand.reshaped(Shape::granted)).stream()
                .flatMap(List::stream)
                .flatMap(pick -> wishes
                        .get(pick.chunk())
                        .obstacle(
                                supply.topology().numberOf(pick.vnode().name()).orElseThrow(), supply)
                        .stream())
                .findFirst()
                .map(WaitReason::of);
    }
}
