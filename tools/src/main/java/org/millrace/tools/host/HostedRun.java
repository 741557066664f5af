package org.millrace.tools.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.ProtocolException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.call.Endpoint;
import org.millrace.ifl.http.ServerChoice;
import org.millrace.model.error.PbsError;
import org.millrace.tools.pbs.Invocation;
import org.millrace.tools.pbs.PbsCommand;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of a command for a relay, from its first frame to its exit status. */
final class HostedRun {
    private static final Logger LOG = LoggerFactory.getLogger(HostedRun.class);

    private final RelayLink link;
    private final Hello hello;
    private final Map<String, CallResult> earlier;

    private HostedRun(RelayLink link, Hello hello, Map<String, CallResult> earlier) {
        this.link = link;
        this.hello = hello;
        this.earlier = earlier;
    }

    /** Reads the call. One that cannot be understood is told why. */
    static HostedRun receive(RelayLink link) throws IOException {
        try {
            return new HostedRun(link, link.readHello(), CallResult.decodeAll(link.readResults()));
        } catch (ProtocolException malformed) {
            link.queue(Frame.ERROR_OUTPUT, ("millrace: " + malformed.getMessage() + "\n").getBytes(UTF_8));
            exit(link, Invocation.exitStatus(PbsError.PROTOCOL));
            throw malformed;
        }
    }

    ServerChoice serverChoice() {
        return ServerChoice.in(hello.environment());
    }

    void run(Function<String, Optional<PbsCommand>> commands, Supplier<Endpoint> cluster) {
        HostedCaller caller = new HostedCaller(hello, link);
        Supplier<Ifl> connection =
                () -> new Ifl(new ReplayingEndpoint(cluster.get(), link, earlier), hello.invocationId());
        try {
            int status = commands.apply(hello.command())
                    .map(command -> Invocation.run(command, caller, connection))
                    .orElseGet(() -> UnknownCommand.report(hello.command(), caller));
            exit(link, status);
        } catch (HostedCaller.NeedsTerminal wanted) {
            link.send(Frame.RUN_YOURSELF);
        } catch (RuntimeException | StackOverflowError fault) {
            LOG.error("{} failed", hello.command(), fault);
            Invocation.report(hello.command(), caller, PbsError.INTERNAL.text(), "the server's log has the cause");
            caller.err().flush();
            exit(link, Invocation.exitStatus(PbsError.INTERNAL));
        }
    }

    private static void exit(RelayLink link, int status) {
        link.send(Frame.EXIT, new byte[] {(byte) status});
    }
}
