package org.millrace.tools.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.millrace.ifl.ClusterHome;
import org.millrace.ifl.call.Call;
import org.millrace.model.Version;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;
import org.millrace.tools.cluster.Shell;
import org.millrace.tools.cluster.Shell.Result;
import org.millrace.tools.cluster.Shell.Running;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.PbsCommands;

/** The compiled relay against a real command host. */
class RelayIT {
    private static final String OUTAGE = ": cannot connect to server head (errno=15010)\n";
    private static final Call CHANGE = new Call.HoldJob("7", "u");

    @TempDir
    Path folder;

    private final CountDownLatch stalled = new CountDownLatch(1);
    private final CountDownLatch testOver = new CountDownLatch(1);
    private ClusterHome home;
    private ScriptedHost host;
    private Shell shell;

    @BeforeEach
    void makeAHomeTooDeepForASocketAddress() throws IOException {
        home = new ClusterHome(folder.resolve("deep-".repeat(30)));
        host = new ScriptedHost(home);
        shell = Shell.in(folder, home.root());
    }

    @AfterEach
    void stopTheHost() {
        testOver.countDown();
        host.close();
    }

    @Test
    void carriesTheCallThereAndTheOutcomeBack() throws IOException {
        host.start((caller, pbs) -> {
            caller.out().printf("%s %s %o", caller.arguments(), caller.workingDirectory(), caller.umask());
            caller.err().print(caller.environment().get("BASH_FUNC_greet%%") + caller.inputIsTerminal());
            return 153;
        });

        assertThat(shell.run("greet() { echo hi; }; export -f greet; umask 027; qstat '' 'café au lait'"))
                .isEqualTo(new Result(153, "[, café au lait] " + folder + " 27", "() {  echo hi\n}false"));
        assertThat(host.users).containsExactly(System.getProperty("user.name"));
    }

    @Test
    void readsAndWritesFilesOnlyWhenAsked() throws IOException {
        host.start((caller, pbs) -> {
            caller.writeFile("copy", caller.readFile(caller.arguments().get(0), 4));
            return 0;
        });

        assertThat(shell.output("echo abcdef > a; echo unread | { qsub a; cat copy -; }"))
                .isEqualTo("abcdunread");
        assertThat(shell.run("qsub missing").err()).isEqualTo("qsub: No such file or directory\n");
        assertThat(shell.run("qsub .").err()).isEqualTo("qsub: Is a directory\n");
        assertThat(shell.run("qsub /dev/zero <&- >&-").status()).isZero();
    }

    @Test
    void findsTheUsersOwnClusterInABareEnvironment() throws IOException {
        host.start((caller, pbs) -> 42);
        Files.createSymbolicLink(folder.resolve(".millrace"), home.root());

        assertThat(shell.run("env -i HOME=$HOME $(which qstat)")).isEqualTo(new Result(42, "", ""));
    }

    @Test
    void replaysTheSameInputUnderTheSameRequestId() throws Exception {
        host.answer = () -> {
            stalled.countDown();
            return new CompletableFuture<>();
        };
        ScriptedHost.Script submit = (caller, pbs) -> {
            String input = new String(caller.readInput(100), UTF_8) + new String(caller.readFile("a", 100), UTF_8);
            caller.out().print(input + pbs.call(CHANGE));
            return 0;
        };
        host.start(submit);
        Running qsub = shell.start("echo file > a; echo piped | qsub");
        stalled.await();
        Files.delete(folder.resolve("a"));
        host.answer = () -> CompletableFuture.completedFuture("7.head");
        restart(submit);

        assertThat(qsub.finish()).isEqualTo(new Result(0, "piped\nfile\n7.head", ""));
        assertThat(host.requestIds).hasSize(2).containsOnly(host.requestIds.get(0));
    }

    @Test
    void aWaitOutlastsADeliberateStopAndRepeatsNeitherItsChangeNorItsOutput() throws Exception {
        host.start((caller, pbs) -> {
            caller.out().println(pbs.call(CHANGE));
            caller.out().flush();
            pbs.awaitJob("7", "F", Duration.ZERO);
            return stall();
        });
        Running qsub = shell.start("qsub");
        stalled.await();
        Files.delete(home.expectedUpFile());
        restart((caller, pbs) -> {
            caller.out().println(pbs.call(CHANGE));
            caller.out().println("ended");
            return 3;
        });

        assertThat(qsub.finish()).isEqualTo(new Result(3, "7.head\nended\n", ""));
        assertThat(host.requestIds).hasSize(1);
    }

    @Test
    void aListingThatIsCutShortIsReplacedUnseen() throws Exception {
        host.start((caller, pbs) -> {
            caller.out().print("old\n".repeat(100_000));
            return stall();
        });
        Running qstat = shell.start("qstat");
        stalled.await();
        restart((caller, pbs) -> print(caller, "new\n"));

        assertThat(qstat.finish()).isEqualTo(new Result(0, "new\n", ""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"2 R\n3 Q\n", "1", ""})
    void aReplayThatContradictsWhatWasPrintedIsAnOutage(String replayed) throws Exception {
        host.start((caller, pbs) -> {
            print(caller, "1 R\n");
            return stall();
        });
        Running qstat = shell.start("qstat");
        stalled.await();
        restart((caller, pbs) -> print(caller, replayed));

        Result result = qstat.finish();
        assertThat(result.status()).isEqualTo(255);
        assertThat(result.out()).isEqualTo("1 R\n");
        assertThat(result.err()).startsWith("qstat" + OUTAGE).contains("incomplete");
    }

    @Test
    void anOutageBehindTheHostIsWaitedOut() throws IOException {
        AtomicInteger tries = new AtomicInteger();
        host.answer = () -> tries.incrementAndGet() < 3
                ? CompletableFuture.failedFuture(PbsError.OUTCOME_UNKNOWN.exception())
                : CompletableFuture.completedFuture("7.head");
        host.start((caller, pbs) -> print(caller, pbs.call(CHANGE)));

        assertThat(shell.run("qsub")).isEqualTo(new Result(0, "7.head", ""));
    }

    @Test
    void anOutageThatLastsIsReportedWithNoPartOfTheListing() throws IOException {
        host.start((caller, pbs) -> {
            caller.out().println("Job id");
            return pbs.status(ObjectKind.JOB).size();
        });

        assertThat(shell.run("PBS_REQUEST_TIMEOUT=1 qstat"))
                .isEqualTo(new Result(255, "", "qstat" + OUTAGE + "qstat: Server temporarily unavailable\n"));
    }

    @Test
    void readingTheScriptAgainDoesNotProlongTheWait() throws IOException {
        host.answer = () -> CompletableFuture.failedFuture(PbsError.OUTCOME_UNKNOWN.exception());
        host.start(
                (caller, pbs) -> caller.readInput(100).length + pbs.call(CHANGE).length());

        assertThat(shell.run("echo true | PBS_REQUEST_TIMEOUT=1 qsub").err()).startsWith("qsub" + OUTAGE);
    }

    @Test
    void aChangeThatIsNeverAnsweredHasAnUnknownOutcome() throws IOException {
        host.answer = CompletableFuture::new;
        host.start((caller, pbs) -> print(caller, pbs.call(CHANGE)));

        assertThat(shell.run("PBS_REQUEST_TIMEOUT=1 qsub"))
                .isEqualTo(new Result(1, "", "qsub" + OUTAGE + "qsub: Request outcome unknown\n"));
    }

    @Test
    void everyCommandFailsInItsOwnWayWithoutWaitingForAStoppedCluster() throws IOException {
        Files.delete(home.expectedUpFile());

        assertThat(PbsCommands.all()).isNotEmpty().allSatisfy(command -> {
            String name = command.syntax().name();
            Result result = shell.run("PBS_REQUEST_TIMEOUT=9999 " + name + " 1");
            assertThat(result.status()).as(name).isEqualTo(command.outageStatus());
            assertThat(result.err()).startsWith(name + OUTAGE);
            assertThat(result.out()).isEmpty();
        });
    }

    @Test
    void helpAndVersionNeedNoClusterAndHaveNoNoise() {
        Shell noisy = shell.with("JAVA_TOOL_OPTIONS", "-Xss2m").with("JDK_JAVA_OPTIONS", "-Xss2m");

        assertThat(noisy.run("qstat --version")).isEqualTo(new Result(0, "pbs_version = " + Version.PBS + "\n", ""));
        assertThat(noisy.output("qsub --help")).startsWith("qsub: ").contains("Example:");
    }

    @Test
    void aCommandThatNeedsTheTerminalStartsAgainInItsOwnProcess() throws IOException {
        host.start(
                (caller, pbs) -> caller.prompt(line -> List.of()).readLine("> ").isPresent() ? 0 : 1);

        // The real qstat then runs, and finds no gateway.
        Result result = shell.with("JAVA_TOOL_OPTIONS", "-Xss2m").run("PBS_REQUEST_TIMEOUT=2 qstat");

        assertThat(host.users).hasSize(1);
        assertThat(result.status()).isEqualTo(255);
        assertThat(result.err()).startsWith("qstat" + OUTAGE);
    }

    @Test
    void aCommandNoticesThatItsCallerHasGone() throws Exception {
        CountDownLatch noticed = new CountDownLatch(1);
        host.start((caller, pbs) -> {
            stalled.countDown();
            await().atMost(Duration.ofMinutes(1)).until(() -> !caller.isPresent());
            noticed.countDown();
            return 0;
        });
        Running qsub = shell.start("exec qsub");
        stalled.await();
        qsub.process().destroy();

        await().atMost(Duration.ofMinutes(1)).until(() -> noticed.getCount() == 0);
        assertThat(qsub.finish().status()).isEqualTo(143);
    }

    @Test
    void aFaultInACommandIsOneClearMessage() throws IOException {
        host.start((caller, pbs) -> {
            throw new IllegalStateException("a bug");
        });

        assertThat(shell.run("qstat"))
                .isEqualTo(new Result(
                        163, "", "qstat: PBS server internal error\nqstat: the server's log has the cause\n"));
    }

    @Test
    void outputThatCannotBeWrittenIsAFailure() throws IOException {
        host.start((caller, pbs) -> print(caller, "7.head\n"));

        assertThat(shell.run("qstat > /dev/full"))
                .isEqualTo(new Result(1, "", "qstat: cannot write to standard output: No space left on device\n"));
    }

    private static int print(Caller caller, String text) {
        caller.out().print(text);
        caller.out().flush();
        return 0;
    }

    private int stall() throws InterruptedException {
        stalled.countDown();
        testOver.await();
        return 0;
    }

    private void restart(ScriptedHost.Script script) throws IOException {
        host.close();
        host.start(script);
    }
}
