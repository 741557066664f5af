package org.millrace.scheduler.rules;

import org.millrace.owner.Rules;
import org.millrace.owner.Step;
import org.millrace.scheduler.state.SchedulerState;
import org.millrace.schemas.dynamic.DynamicCommand;
import org.millrace.schemas.dynamic.DynamicEvent;

/** Takes in what the scripts of {@code server_dyn_res} have printed. */
public final class DynamicReports {
    private DynamicReports() {}

    public static Rules.Builder<SchedulerState> addTo(Rules.Builder<SchedulerState> rules) {
        return rules.on(DynamicCommand.ReportResources.class, DynamicReports::report)
                .apply(
                        DynamicEvent.ResourcesRead.class,
                        (state, event, at) -> state.readings().put(event.values(), event.nextAllocation()));
    }

    private static void report(SchedulerState state, DynamicCommand.ReportResources report, Step step) {
        if (!state.readings().alreadySay(report.values())) {
            step.emit(new DynamicEvent.ResourcesRead(
                    report.values(), state.ledger().nextId()));
            Vacating.refill(state, step);
        }
    }
}
