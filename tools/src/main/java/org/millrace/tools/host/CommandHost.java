package org.millrace.tools.host;

import java.io.IOException;
import java.util.Optional;
import java.util.function.Function;
import org.millrace.ifl.ClusterHome;
import org.millrace.ifl.call.Endpoint;
import org.millrace.tools.pbs.PbsCommand;
import org.millrace.tools.pbs.PbsCommands;

/** Runs PBS commands inside a daemon for the relays that connect, so that no call has to start a JVM. */
public final class CommandHost implements AutoCloseable {
    private final LocalListener listener;

    private CommandHost(LocalListener listener) {
        this.listener = listener;
    }

    /**
     * @param name tells this host's socket from the others in the home folder
     * @param cluster the cluster as the named user reaches it
     */
    public static CommandHost start(ClusterHome home, String name, Function<String, Endpoint> cluster)
            throws IOException {
        return start(home, name, cluster, PbsCommands::named);
    }

    static CommandHost start(
            ClusterHome home,
            String name,
            Function<String, Endpoint> cluster,
            Function<String, Optional<PbsCommand>> commands)
            throws IOException {
        return new CommandHost(LocalListener.start(home.sockets().resolve(name + ".commands"), peer -> {
            HostedRun run = HostedRun.receive(new RelayLink(peer.in(), peer.out()));
            peer.requestReceived();
            run.run(commands, () -> cluster.apply(peer.user()));
        }));
    }

    /** Commands that do not end within a moment are cut off, and their relays try again. */
    @Override
    public void close() {
        listener.close();
    }
}
