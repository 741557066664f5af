package org.millrace.server.hook;

import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.millrace.ifl.ClusterHome;
import org.millrace.ifl.call.Call;
import org.millrace.model.access.Identity;
import org.millrace.model.config.HookEvent;
import org.millrace.model.error.PbsError;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.envelope.Screening;
import org.millrace.server.events.EventFeed;
import org.millrace.server.hook.process.HookProcesses;
import org.millrace.server.instance.Holdings;
import org.millrace.server.instance.Instance;
import org.millrace.server.payload.Payloads;

/** A server's hooks. They run on threads and in processes of their own, and their results enter as commands. */
public final class Hooks implements AutoCloseable {
    private static final Map<Class<?>, HookEvent> EVENTS = Map.of(
            Call.SubmitJob.class,
            HookEvent.QUEUEJOB,
            Call.AlterJob.class,
            HookEvent.MODIFYJOB,
            Call.MoveJob.class,
            HookEvent.MOVEJOB,
            Call.SubmitReservation.class,
            HookEvent.RESVSUB);

    private final EventFeed events;
    private final Identity account;
    private final Lanes lanes = new Lanes();
    private final HookProcesses processes;
    private final HookChain chain;
    private final RunJobHooks runJob;
    private final PeriodicHooks periodic;
    private final ProvisionHooks provision;

    public Hooks(
            ClusterHome home,
            EventFeed events,
            Payloads payloads,
            OwnCommands commands,
            Identity account,
            Instance instance,
            Holdings holdings,
            Predicate<String> heardHosts)
            throws IOException {
        this.events = events;
        this.account = account;
        processes = new HookProcesses(instance.stores().resolve("hooks"), environment(home));
        chain = new HookChain(processes, home.root());
        runJob = new RunJobHooks(chain, lanes, events, payloads, commands, account, holdings);
        periodic = new PeriodicHooks(chain, lanes, events, commands, account, holdings);
        provision = new ProvisionHooks(chain, events, commands, account, holdings, heardHosts);
    }

    /** Like a job, a hook can run this cluster's commands. The start script says where they are. */
    static Map<String, String> environment(ClusterHome home) {
        String path = Stream.of(System.getProperty("millrace.bin"), System.getenv("PATH"))
                .filter(Objects::nonNull)
                .collect(Collectors.joining(":"));
        return Map.of("MILLRACE_HOME", home.root().toString(), "PATH", path);
    }

    /** Once the read model has caught up. */
    public void start() {
        runJob.start();
        periodic.start();
        provision.start();
    }

    /** Whether the call has hooks, by a configuration that may be a moment behind. */
    public boolean seemToApplyTo(Call call) {
        HookEvent event = EVENTS.get(call.getClass());
        return event != null && event.isHookedIn(events.latest().config());
    }

    /** Runs the hooks of a submission, change or move. Fails with a {@link PbsException} if they could not be tried. */
    public CompletableFuture<Screened> screen(Origin origin, Call call) {
        return lanes.submit("requests of " + origin.caller().user(), () -> {
            if (Instant.now().isAfter(origin.deadline())) {
                return new Screened(
                        call,
                        Screening.refusing(
                                PbsError.HOOK_ERROR.saying(
                                        "request rejected as filter hooks are busy with earlier requests. Please inform Admin")));
            }
            return new RequestHooks(chain, ClusterView.of(events.current(), account), origin.caller()).screen(call);
        });
    }

    @Override
    public void close() {
        periodic.close();
        provision.close();
        lanes.close();
        processes.close();
    }
}
