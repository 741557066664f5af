package org.millrace.projections.why;

import java.time.Instant;
import java.time.InstantSource;
import java.util.function.Function;
import org.millrace.commands.admission.AdmissionState;
import org.millrace.model.config.Config;
import org.millrace.owner.table.Store;
import org.millrace.projections.job.JobIndex;
import org.millrace.projections.node.NodeIndex;
import org.millrace.projections.query.Viewer;
import org.millrace.projections.reservation.ReservationIndex;
import org.millrace.scheduler.state.SchedulerState;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.ShardId;

/**
 * A read model's insides, lent while no event is being applied.
 *
 * @param moment the one that the model shows
 * @param clock goes on even in a model of the past, so that work can be bounded
 * @param stores each shard's rows, which must only be read
 */
public record Evidence(
        Layout layout,
        Instant moment,
        InstantSource clock,
        Viewer viewer,
        JobIndex jobs,
        NodeIndex nodes,
        ReservationIndex reservations,
        AdmissionState admission,
        Function<String, SchedulerState> schedulers,
        Function<ShardId, Store> stores) {
    Config config() {
        return viewer.config();
    }
}
