package org.millrace.tools.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.ifl.ClusterHome;
import org.millrace.ifl.call.Call;
import org.millrace.model.error.PbsError;
import org.millrace.tools.cluster.Shell;
import org.millrace.tools.cluster.Shell.Result;

/** The compiled relay, with two command hosts to choose from. */
class RelayFailoverIT {
    private static final Call CHANGE = new Call.HoldJob("7", "u");

    @TempDir
    Path folder;

    private ClusterHome home;
    private ScriptedHost first;
    private ScriptedHost second;
    private Shell shell;

    @BeforeEach
    void startTwoHosts() throws IOException {
        home = new ClusterHome(folder.resolve("home"));
        shell = Shell.in(folder, home.root());
        first = start(1001);
        second = start(1002);
    }

    private ScriptedHost start(int port) throws IOException {
        ScriptedHost host = new ScriptedHost(home);
        Files.writeString(home.instanceFile(port), "head:" + port + "\n");
        host.start(ClusterHome.serverStem(port), (caller, pbs) -> {
            pbs.call(CHANGE);
            caller.out().print(port);
            return 0;
        });
        return host;
    }

    @AfterEach
    void stop() {
        first.close();
        second.close();
    }

    @Test
    void onlyTheListedServersAreUsed() {
        assertThat(shell.output("for i in 1 2 3 4; do PBS_SERVER_INSTANCES=other:1001,head:1002 qhold; done"))
                .isEqualTo("1002".repeat(4));
        assertThat(shell.output("PBS_SERVER_INSTANCES=localhost:1001 qhold")).isEqualTo("1001");

        Result nowhere = shell.run("PBS_REQUEST_TIMEOUT=0 PBS_SERVER_INSTANCES=head:100 qhold");
        assertThat(nowhere).isEqualTo(new Result(1, "", "qhold: cannot connect to server head (errno=15010)\n"));
    }

    @Test
    void aServerThatCannotAnswerIsLeftForAnotherUnderTheSameRequestId() {
        CompletableFuture<String> never = new CompletableFuture<>();
        first.answer = () -> never;
        first.ready = false;

        while (first.requestIds.isEmpty()) {
            assertThat(shell.output("qhold")).isEqualTo("1002");
        }

        assertThat(second.requestIds).containsAll(first.requestIds);
        never.complete("too late");
    }

    @Test
    void aChangeThatNoServerConfirmsHasAnUnknownOutcome() {
        first.answer = () -> CompletableFuture.failedFuture(PbsError.UNAVAILABLE.exception());
        second.answer = first.answer;

        assertThat(shell.run("PBS_REQUEST_TIMEOUT=1 qhold").err()).endsWith("qhold: Request outcome unknown\n");
    }

    @Test
    void aServerThatIsOnlySlowIsWaitedFor() {
        first.answer = () -> new CompletableFuture<String>().completeOnTimeout("", 1, TimeUnit.SECONDS);
        second.answer = first.answer;

        shell.output("qhold");

        assertThat(first.requestIds.size() + second.requestIds.size()).isOne();
    }
}
