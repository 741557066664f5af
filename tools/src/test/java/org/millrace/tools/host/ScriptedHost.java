package org.millrace.tools.host;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.millrace.ifl.ClusterHome;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Endpoint;
import org.millrace.model.error.PbsError;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.model.status.TraceLine;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.PbsCommand;
import org.millrace.tools.pbs.Syntax;

/** A real command host, in which every command does what the test says, on a cluster that only takes notes. */
final class ScriptedHost implements AutoCloseable {
    interface Script {
        int run(Caller caller, Ifl pbs) throws Exception;
    }

    final List<String> users = new CopyOnWriteArrayList<>();
    final List<String> requestIds = new CopyOnWriteArrayList<>();

    /** How the cluster answers a change. */
    volatile Supplier<CompletableFuture<String>> answer = () -> CompletableFuture.completedFuture("7.head");

    volatile boolean ready = true;

    private final ClusterHome home;
    private CommandHost host;

    ScriptedHost(ClusterHome home) throws IOException {
        this.home = home;
        Files.createDirectories(home.sockets());
        Files.writeString(home.nameFile(), "head\n");
        Files.writeString(home.expectedUpFile(), "");
    }

    void start(Script script) throws IOException {
        start("server-1", script);
    }

    void start(String socketName, Script script) throws IOException {
        host = CommandHost.start(
                home,
                socketName,
                (user, choice) -> endpoint(user),
                () -> ready,
                name -> Optional.of(command(name, script)));
    }

    /** Cuts off the commands that are running, as a crash does. */
    @Override
    public void close() {
        if (host != null) {
            host.close();
        }
    }

    private static PbsCommand command(String name, Script script) {
        return new PbsCommand() {
            @Override
            public Syntax syntax() {
                return new Syntax(name, "does what the test says", "usage: " + name, List.of(), name);
            }

            @Override
            public int run(Arguments arguments, Caller caller, Ifl pbs) {
                try {
                    return script.run(caller, pbs);
                } catch (RuntimeException failure) {
                    throw failure;
                } catch (Exception failure) {
                    throw PbsError.SYSTEM.saying(failure.getMessage());
                }
            }
        };
    }

    private Endpoint endpoint(String user) {
        users.add(user);
        return new Endpoint() {
            @Override
            public CompletableFuture<String> call(String requestId, Call call) {
                requestIds.add(requestId);
                return answer.get();
            }

            @Override
            public Listing query(Query query) {
                throw PbsError.UNAVAILABLE.exception();
            }

            @Override
            public Status awaitJob(String job, String states, Duration wait) {
                return new Status(job, List.of());
            }

            @Override
            public List<TraceLine> trace(String job) {
                return List.of();
            }

            @Override
            public void close() {}
        };
    }
}
