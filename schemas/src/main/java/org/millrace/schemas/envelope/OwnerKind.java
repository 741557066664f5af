package org.millrace.schemas.envelope;

import java.util.List;
import java.util.Locale;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.admission.AdmissionEvent;
import org.millrace.schemas.admission.AdmissionRow;
import org.millrace.schemas.backfill.BackfillEvent;
import org.millrace.schemas.backfill.BackfillRow;
import org.millrace.schemas.dynamic.DynamicCommand;
import org.millrace.schemas.dynamic.DynamicEvent;
import org.millrace.schemas.dynamic.DynamicRow;
import org.millrace.schemas.fairshare.FairshareCommand;
import org.millrace.schemas.fairshare.FairshareEvent;
import org.millrace.schemas.fairshare.FairshareRow;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.JobRow;
import org.millrace.schemas.mail.MailCommand;
import org.millrace.schemas.mail.MailEvent;
import org.millrace.schemas.mail.MailRow;
import org.millrace.schemas.node.NodeCommand;
import org.millrace.schemas.node.NodeEvent;
import org.millrace.schemas.node.NodeRow;
import org.millrace.schemas.partition.CycleCommand;
import org.millrace.schemas.partition.CycleEvent;
import org.millrace.schemas.partition.CycleRow;
import org.millrace.schemas.partition.HandoverCommand;
import org.millrace.schemas.partition.HandoverEvent;
import org.millrace.schemas.partition.HandoverRow;
import org.millrace.schemas.partition.LedgerCommand;
import org.millrace.schemas.partition.PartitionCommand;
import org.millrace.schemas.partition.PartitionEvent;
import org.millrace.schemas.partition.PartitionRow;
import org.millrace.schemas.pool.PoolCommand;
import org.millrace.schemas.pool.PoolEvent;
import org.millrace.schemas.pool.PoolRow;
import org.millrace.schemas.provision.ChangeCommand;
import org.millrace.schemas.provision.ChangeEvent;
import org.millrace.schemas.provision.ChangeRow;
import org.millrace.schemas.provision.ProvisionCommand;
import org.millrace.schemas.provision.ProvisionEvent;
import org.millrace.schemas.provision.ProvisionRow;
import org.millrace.schemas.provision.SlotCommand;
import org.millrace.schemas.provision.SlotEvent;
import org.millrace.schemas.provision.SlotRow;
import org.millrace.schemas.reservation.BookingCommand;
import org.millrace.schemas.reservation.BookingEvent;
import org.millrace.schemas.reservation.BookingRow;
import org.millrace.schemas.reservation.ReservationCommand;
import org.millrace.schemas.reservation.ReservationEvent;
import org.millrace.schemas.reservation.ReservationRow;
import org.millrace.schemas.reservation.ReservedQueueCommand;
import org.millrace.schemas.reservation.ReservedQueueEvent;
import org.millrace.schemas.scheduler.SchedulerCommand;
import org.millrace.schemas.scheduler.SchedulerEvent;
import org.millrace.schemas.scheduler.SchedulerRow;
import org.millrace.schemas.suspension.PauseCommand;
import org.millrace.schemas.suspension.PauseEvent;
import org.millrace.schemas.suspension.PreemptionEvent;
import org.millrace.schemas.suspension.PreemptionRow;
import org.millrace.schemas.suspension.SuspensionCommand;
import org.millrace.schemas.suspension.WatchEvent;
import org.millrace.schemas.suspension.WatchRow;
import org.millrace.schemas.token.TokenCommand;
import org.millrace.schemas.token.TokenEvent;
import org.millrace.schemas.token.TokenRow;

/** The four kinds of owner, and the families of records that each one reads, writes and stores. */
public enum OwnerKind {
    ADMISSION(
            List.of(
                    AdmissionCommand.class,
                    ReservedQueueCommand.class,
                    PoolCommand.class,
                    TokenCommand.class,
                    PartitionCommand.class,
                    SlotCommand.class),
            List.of(
                    AdmissionEvent.class,
                    ReservedQueueEvent.class,
                    PoolEvent.class,
                    TokenEvent.class,
                    PartitionEvent.class,
                    SlotEvent.class),
            List.of(AdmissionRow.class, PoolRow.class, TokenRow.class, PartitionRow.class, SlotRow.class)),
    JOBS(
            List.of(JobCommand.class, SuspensionCommand.class, ReservationCommand.class, MailCommand.class),
            List.of(JobEvent.class, WatchEvent.class, ReservationEvent.class, MailEvent.class),
            List.of(JobRow.class, WatchRow.class, ReservationRow.class, MailRow.class)),
    NODES(
            List.of(NodeCommand.class, HandoverCommand.class, ProvisionCommand.class),
            List.of(NodeEvent.class, HandoverEvent.class, ProvisionEvent.class),
            List.of(NodeRow.class, HandoverRow.class, ProvisionRow.class)),
    SCHEDULER(
            List.of(
                    SchedulerCommand.class,
                    FairshareCommand.class,
                    DynamicCommand.class,
                    LedgerCommand.class,
                    CycleCommand.class,
                    PauseCommand.class,
                    BookingCommand.class,
                    ChangeCommand.class),
            List.of(
                    SchedulerEvent.class,
                    FairshareEvent.class,
                    DynamicEvent.class,
                    BackfillEvent.class,
                    CycleEvent.class,
                    PauseEvent.class,
                    PreemptionEvent.class,
                    BookingEvent.class,
                    ChangeEvent.class),
            List.of(
                    SchedulerRow.class,
                    FairshareRow.class,
                    DynamicRow.class,
                    BackfillRow.class,
                    CycleRow.class,
                    PreemptionRow.class,
                    BookingRow.class,
                    ChangeRow.class));

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<Class<?>> commands;

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<Class<?>> events;

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<Class<?>> rows;

    OwnerKind(List<Class<?>> commands, List<Class<?>> events, List<Class<?>> rows) {
        this.commands = commands;
        this.events = events;
        this.rows = rows;
    }

    /** Its own sealed interfaces of commands, without {@link CommonCommand}. */
    public List<Class<?>> commands() {
        return commands;
    }

    public List<Class<?>> events() {
        return events;
    }

    public List<Class<?>> rows() {
        return rows;
    }

    /** As in topic names. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
