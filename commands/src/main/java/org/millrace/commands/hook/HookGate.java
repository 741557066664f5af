package org.millrace.commands.hook;

import org.millrace.model.config.HookEvent;
import org.millrace.model.error.PbsError;
import org.millrace.owner.Step;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.envelope.Screening;

/** Keeps requests from going round the hooks, such as those that a producer writes straight to Kafka. */
public final class HookGate {
    private HookGate() {}

    /** Refuses a request that a hook has rejected, or that an enabled hook has not seen. */
    public static void requirePassed(HookEvent event, Step step) {
        Screening screening = step.origin().map(Origin::screening).orElse(null);
        if (screening == null && event.isHookedIn(step.config())) {
            throw PbsError.UNSCREENED
                    .exception()
                    .advising(event.word() + " hook '"
                            + event.hooksIn(step.config()).get(0).name()
                            + "' is enabled, so send this with a PBS command, the Java client or REST");
        }
        if (screening != null && screening.refusal() != null) {
            screening.refusal().orThrow();
        }
    }
}
