package org.millrace.tools.host;

import java.io.IOException;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.millrace.ifl.ClusterHome;
import org.millrace.ifl.call.Endpoint;
import org.millrace.ifl.http.ServerChoice;
import org.millrace.tools.pbs.PbsCommand;
import org.millrace.tools.pbs.PbsCommands;

/** Runs PBS commands inside a daemon for the relays that connect, so that no call has to start a JVM. */
public final class CommandHost implements AutoCloseable {
    /** The cluster as a user of this machine reaches it. */
    public interface Entrance {
        /** @param choice matters only to a host that is not itself a server */
        Endpoint enter(String user, ServerChoice choice);
    }

    private final LocalListener listener;

    private CommandHost(LocalListener listener) {
        this.listener = listener;
    }

    /**
     * @param name tells this host's socket from the others in the home folder
     * @param isReady asked by a relay whose answer is slow, and that could try another host
     */
    public static CommandHost start(ClusterHome home, String name, Entrance cluster, BooleanSupplier isReady)
            throws IOException {
        return start(home, name, cluster, isReady, PbsCommands::named);
    }

    static CommandHost start(
            ClusterHome home,
            String name,
            Entrance cluster,
            BooleanSupplier isReady,
            Function<String, Optional<PbsCommand>> commands)
            throws IOException {
        return new CommandHost(LocalListener.start(home.sockets().resolve(name + ".commands"), peer -> {
            RelayLink link = new RelayLink(peer.in(), peer.out());
            if (!link.readPing()) {
                HostedRun run = HostedRun.receive(link);
                peer.requestReceived();
                run.run(commands, () -> cluster.enter(peer.user(), run.serverChoice()));
            } else if (isReady.getAsBoolean()) {
                link.send(Frame.PING);
            }
        }));
    }

    /** Commands that do not end within a moment are cut off, and their relays try again. */
    @Override
    public void close() {
        listener.close();
    }
}
