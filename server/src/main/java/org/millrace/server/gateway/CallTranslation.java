package org.millrace.server.gateway;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Submission;
import org.millrace.model.config.Config;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;
import org.millrace.model.job.JobRef;
import org.millrace.model.policy.Scheds;
import org.millrace.model.reservation.ReservationId;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.envelope.UserCommand;
import org.millrace.schemas.fairshare.FairshareCommand;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.node.NodeCommand;
import org.millrace.schemas.reservation.ReservationCommand;
import org.millrace.schemas.reservation.ReservedQueueCommand;
import org.millrace.schemas.suspension.SuspensionCommand;
import org.millrace.schemas.token.TokenCommand;

/** The command that each call becomes. A submission is apart, since its payload is stored first. */
public final class CallTranslation {
    private static final int LONGEST_NODE_NAME = 255;

    private final Config config;

    private static final Map<Class<?>, BiFunction<CallTranslation, Call, UserCommand>> TABLE = Map.ofEntries(
            row(
                    Call.AlterJob.class,
                    (to, call) -> new JobCommand.Alter(
                            to.job(call.job()), new TreeMap<>(call.changes()), sorted(call.requests()))),
            row(
                    Call.DeleteJob.class,
                    (to, call) -> new JobCommand.Delete(to.job(call.job()), call.force(), call.purge(), call.noMail())),
            row(Call.HoldJob.class, (to, call) -> new JobCommand.Hold(to.job(call.job()), call.types())),
            row(Call.ReleaseJob.class, (to, call) -> new JobCommand.Release(to.job(call.job()), call.types())),
            row(Call.MoveJob.class, (to, call) -> new JobCommand.Move(to.job(call.job()), call.destination())),
            row(Call.OrderJobs.class, (to, call) -> new JobCommand.Order(to.job(call.job()), to.job(call.other()))),
            row(
                    Call.MessageJob.class,
                    (to, call) ->
                            new JobCommand.Message(to.job(call.job()), call.toOutput(), call.toError(), call.text())),
            row(Call.SignalJob.class, (to, call) -> new JobCommand.Signal(to.job(call.job()), call.signal())),
            row(
                    Call.PreemptJobs.class,
                    (to, call) -> new SuspensionCommand.PreemptJobs(
                            call.jobs().stream().map(to::job).toList())),
            row(Call.RerunJob.class, (to, call) -> new JobCommand.Rerun(to.job(call.job()), call.force())),
            row(
                    Call.RunJob.class,
                    (to, call) -> new JobCommand.RunNow(to.job(call.job()), call.vnodes(), call.alternative())),
            row(Call.ReleaseNodes.class, (to, call) -> new JobCommand.ReleaseNodes(to.job(call.job()), call.vnodes())),
            row(Call.KeepNodes.class, (to, call) -> new JobCommand.KeepNodes(to.job(call.job()), call.keep())),
            row(
                    Call.SubmitReservation.class,
                    (to, call) -> new ReservedQueueCommand.SubmitReservation(
                            new TreeMap<>(call.attributes()),
                            call.destination(),
                            call.hosts(),
                            call.waitSeconds(),
                            sorted(call.requests()))),
            row(
                    Call.AlterReservation.class,
                    (to, call) -> new ReservedQueueCommand.AlterReservation(
                            to.reservation(call.reservation()), new TreeMap<>(call.changes()), call.waitSeconds())),
            row(
                    Call.DeleteReservation.class,
                    (to, call) -> new ReservationCommand.DeleteReservation(to.reservation(call.reservation()))),
            row(
                    Call.ConfirmReservation.class,
                    (to, call) -> new ReservationCommand.ConfirmReservation(
                            to.reservation(call.reservation()), call.vnodes())),
            row(
                    Call.SetUsage.class,
                    (to, call) ->
                            new FairshareCommand.SetUsage(to.partitionOf(call.sched()), call.entity(), call.usage())),
            row(Call.DecayUsage.class, (to, call) -> new FairshareCommand.DecayUsage(to.partitionOf(call.sched()))),
            row(Call.TrimUsage.class, (to, call) -> new FairshareCommand.TrimUsage(to.partitionOf(call.sched()))),
            row(Call.Manage.class, (to, call) -> manage(call)),
            row(
                    Call.ManageAll.class,
                    (to, call) -> new AdmissionCommand.ManageAll(call.changes().stream()
                            .map(CallTranslation::configure)
                            .toList())),
            row(Call.Terminate.class, (to, call) -> new AdmissionCommand.Terminate(call.killJobs())),
            row(
                    Call.AddJoinToken.class,
                    (to, call) -> new TokenCommand.AddJoinToken(
                            call.hash(), call.lifetimeSeconds(), call.hosts(), call.reusable())),
            row(
                    Call.RevokeTokens.class,
                    (to, call) -> new TokenCommand.RevokeTokens(call.id(), call.user(), call.host())),
            row(
                    Call.AddToken.class,
                    (to, call) -> new TokenCommand.AddToken(call.hash(), call.lifetimeSeconds(), call.user())));

    public CallTranslation(Config config) {
        this.config = config;
    }

    private static <C extends Call> Map.Entry<Class<?>, BiFunction<CallTranslation, Call, UserCommand>> row(
            Class<C> type, BiFunction<CallTranslation, C, UserCommand> translation) {
        return Map.entry(type, (to, call) -> translation.apply(to, type.cast(call)));
    }

    public UserCommand commandFor(Call call) {
        return requireNonNull(TABLE.get(call.getClass()), () -> "no command for " + call.getClass())
                .apply(this, call);
    }

    public static AdmissionCommand.Submit commandFor(Submission job, String payloadName) {
        List<SortedMap<String, String>> requests =
                job.requests().isEmpty() ? List.of(new TreeMap<>()) : sorted(job.requests());
        String workDir = job.environment().get("PBS_O_WORKDIR");
        if (workDir == null) {
            throw PbsError.BAD_VALUE
                    .about("Variable_List")
                    .advising("set PBS_O_WORKDIR to the folder that output goes to");
        }
        return new AdmissionCommand.Submit(new TreeMap<>(job.attributes()), requests, workDir, payloadName);
    }

    private static List<SortedMap<String, String>> sorted(List<Map<String, String>> lists) {
        return lists.stream().<SortedMap<String, String>>map(TreeMap::new).toList();
    }

    private ReservationId reservation(String id) {
        return ReservationId.parse(id, config::isThisServer);
    }

    private String partitionOf(String sched) {
        return Scheds.partitionOf(Scheds.require(config, sched))
                .orElseThrow(() -> PbsError.BAD_VALUE
                        .exception()
                        .advising("sched " + sched + " serves no partition, so it has no usage"));
    }

    private JobRef job(String id) {
        return JobRef.parse(id, config::isThisServer);
    }

    private static AdmissionCommand.Manage configure(Call.Manage call) {
        return new AdmissionCommand.Manage(call.verb(), call.kind(), call.name(), call.settings());
    }

    private static UserCommand manage(Call.Manage call) {
        if (call.kind() != ObjectKind.NODE) {
            return configure(call);
        }
        if (call.name().length() > LONGEST_NODE_NAME) {
            throw PbsError.INVALID_NAME
                    .exception()
                    .advising("a node's name has " + LONGEST_NODE_NAME + " characters at most");
        }
        return new NodeCommand.ManageNode(call.verb(), call.name(), call.settings());
    }
}
