package org.millrace.agent;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.millrace.agent.launch.Preparation;
import org.millrace.agent.run.ServerLink;
import org.millrace.agent.run.Supervisor;
import org.millrace.agent.spool.Spool;
import org.millrace.agent.usage.Cgroups;
import org.millrace.agent.usage.CpuSets;
import org.millrace.schemas.run.AgentGateway;
import org.millrace.schemas.run.HookRunner;
import org.millrace.schemas.run.HostReport;

/** Makes the processes on one host match the server's list of runs. */
public final class Agent implements AutoCloseable {
    private final Supervisor supervisor;
    private final ServerLink link;
    private final HookRunner hooks;

    private Agent(Supervisor supervisor, ServerLink link, HookRunner hooks) {
        this.hooks = hooks;
        this.supervisor = supervisor;
        this.link = link;
    }

    /**
     * Takes over the spool and the runs in it, and returns without waiting for the server.
     *
     * @throws UncheckedIOException if the spool or the shepherd cannot be used; the message says why
     */
    public static Agent start(AgentSettings settings, AgentGateway gateway, HookRunner hooks) {
        try {
            Spool spool = Spool.open(settings.spool());
            HostReport report = Machine.report(settings, spool.id());
            Cgroups cgroups = Cgroups.detect(settings.host());
            CpuSets cpus = new CpuSets(settings.cpus());
            Preparation preparation = new Preparation(
                    settings.host(),
                    settings.millraceHome(),
                    settings.binFolder(),
                    settings.remoteFiles(),
                    cgroups,
                    cpus);
            ServerLink link = new ServerLink(gateway, report, hooks);
            Supervisor supervisor =
                    new Supervisor(settings.host(), spool, preparation, cgroups, cpus, settings.deliveryLimit(), link);
            supervisor.start(settings.shepherd());
            link.start(supervisor);
            return new Agent(supervisor, link, hooks);
        } catch (IOException e) {
            String cause = e.getClass() == IOException.class ? e.getMessage() : e.toString();
            throw new UncheckedIOException(
                    "The agent of " + settings.host() + " cannot start on the spool " + settings.spool() + ": " + cause,
                    e);
        }
    }

    /** Leaves jobs running, for the next agent on the same spool. */
    @Override
    public void close() {
        link.close();
        supervisor.close();
        hooks.close();
    }
}
