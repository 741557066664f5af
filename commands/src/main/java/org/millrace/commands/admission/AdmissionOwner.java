package org.millrace.commands.admission;

import java.time.Instant;
import java.util.Optional;
import org.millrace.commands.admission.partition.Publication;
import org.millrace.commands.pool.Pools;
import org.millrace.commands.slot.Slots;
import org.millrace.commands.token.Tokens;
import org.millrace.model.config.Config;
import org.millrace.owner.Owner;
import org.millrace.owner.Rules;
import org.millrace.owner.Step;
import org.millrace.owner.table.Store;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.admission.AdmissionCommand.Initialize;
import org.millrace.schemas.admission.AdmissionCommand.Manage;
import org.millrace.schemas.admission.AdmissionCommand.Recount;
import org.millrace.schemas.admission.AdmissionCommand.Review;
import org.millrace.schemas.admission.AdmissionCommand.ReviewExchange;
import org.millrace.schemas.admission.AdmissionCommand.Submit;
import org.millrace.schemas.admission.AdmissionCommand.Terminate;
import org.millrace.schemas.admission.AdmissionEvent.ChangePostponed;
import org.millrace.schemas.admission.AdmissionEvent.JobAdmitted;
import org.millrace.schemas.admission.AdmissionEvent.PostponedChangeSettled;
import org.millrace.schemas.admission.AdmissionEvent.Recounted;
import org.millrace.schemas.admission.AdmissionEvent.RevisionApproved;
import org.millrace.schemas.admission.AdmissionEvent.TerminationRequested;
import org.millrace.schemas.admission.AdmissionRow;
import org.millrace.schemas.envelope.OwnerKind;
import org.millrace.schemas.reservation.ReservedQueueCommand;
import org.millrace.schemas.reservation.ReservedQueueEvent;

/** The one owner of job numbers, the configuration, queued limits, pools and tokens. */
public final class AdmissionOwner implements Owner<AdmissionState> {
    private static final Rules<AdmissionState> RULES = buildRules();

    private static Rules<AdmissionState> buildRules() {
        Rules.Builder<AdmissionState> rules = Rules.<AdmissionState>of(OwnerKind.ADMISSION)
                .on(Initialize.class, (state, command, step) -> ServerLife.initialize(command, step))
                .on(Terminate.class, (state, command, step) -> ServerLife.terminate(command, step))
                .on(Manage.class, (state, command, step) -> state.management().manage(command, step))
                .on(
                        AdmissionCommand.ManageAll.class,
                        (state, command, step) -> state.management().manageAll(command.changes(), step))
                .on(Submit.class, (state, command, step) -> state.submissions().submit(command, step))
                .on(Review.class, (state, command, step) -> state.reviews().review(command, step))
                .on(
                        ReviewExchange.class,
                        (state, command, step) -> state.reviews().exchange(command, step))
                .on(Recount.class, (state, command, step) -> step.emit(new Recounted(command.differences())))
                .apply(JobAdmitted.class, (state, event, at) -> state.admitted(event))
                .apply(RevisionApproved.class, (state, event, at) -> state.approved(event))
                .apply(
                        Recounted.class,
                        (state, event, at) -> event.differences().forEach(state.counts()::add))
                .apply(
                        ChangePostponed.class,
                        (state, event, at) -> state.postponed().add(event.change()))
                .apply(
                        PostponedChangeSettled.class,
                        (state, event, at) -> state.postponed().removeFirst())
                .apply(TerminationRequested.class, (state, event, at) -> {});
        rules.on(
                        ReservedQueueCommand.SubmitReservation.class,
                        (state, command, step) -> state.reservations().submit(command, step))
                .on(
                        ReservedQueueCommand.AlterReservation.class,
                        (state, command, step) -> state.reservations().alter(command, step))
                .on(
                        ReservedQueueCommand.ShapeQueue.class,
                        (state, command, step) -> state.reservationQueues().shape(command, step))
                .on(
                        ReservedQueueCommand.CloseQueue.class,
                        (state, command, step) -> state.reservationQueues().close(command, step))
                .apply(
                        ReservedQueueEvent.ReservationAdmitted.class,
                        (state, event, at) -> state.useNumber(event.id().number()));
        Pools.addTo(rules, AdmissionState::pools);
        Slots.addTo(rules, AdmissionState::slots);
        Publication.addTo(rules, AdmissionState::partitions);
        Tokens.addTo(rules, AdmissionState::tokens);
        return rules.build();
    }

    @Override
    public OwnerKind kind() {
        return OwnerKind.ADMISSION;
    }

    @Override
    public AdmissionState open(Store store) {
        return new AdmissionState(store);
    }

    @Override
    public Rules<AdmissionState> rules() {
        return RULES;
    }

    @Override
    public Optional<Instant> nextDeadline(AdmissionState state, Config config) {
        return state.postponed().first().map(AdmissionRow.PostponedChange::due);
    }

    @Override
    public void onDeadline(AdmissionState state, Step step) {
        state.management().settleFirstPostponed(step);
    }
}
