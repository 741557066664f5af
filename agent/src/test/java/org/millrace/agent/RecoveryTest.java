package org.millrace.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.millrace.schemas.run.HostReport;
import org.millrace.schemas.run.ListedRun.Goal;
import org.millrace.schemas.run.RunEnd;
import org.millrace.schemas.run.RunEnd.Outcome;

class RecoveryTest extends AgentFixture {
    @Test
    void aJobOutlivesItsAgentAndIsNotStartedAgain() throws IOException {
        TestJob job = listAndAwaitWaiting(job("echo once >> ran\n" + WAIT + "exit 3"));
        HostReport before = server.host;
        agent.close();
        startAgent();
        release();

        assertThat(end(job).exitStatus()).isEqualTo(3);
        assertThat(read("ran")).isEqualTo("once\n");
        assertThat(server.host.spool()).isEqualTo(before.spool());
        assertThat(server.host.incarnation()).isNotEqualTo(before.incarnation());
    }

    @Test
    void anEndWhileTheAgentIsAwayKeepsItsStatusAndTime() throws IOException {
        TestJob job = listAndAwaitWaiting(job(WAIT + "echo done; exit 3"));
        agent.close();
        release();
        until(() -> record(job).contains("\nended "));
        Instant endedBy = Instant.now();
        startAgent();

        assertThat(end(job).exitStatus()).isEqualTo(3);
        assertThat(end(job).endedAt()).isBeforeOrEqualTo(endedBy);
        assertThat(read("out")).isEqualTo("done\n");
    }

    @Test
    void walltimeNeedsNoAgent() throws IOException {
        TestJob job = list(job("sleep 60").limited("walltime", 2));
        until(() -> Files.exists(spool.resolve("runs/7.1")));
        agent.close();
        until(() -> record(job).contains("\nended "));
        startAgent();

        assertThat(end(job).exitStatus()).isEqualTo(-29);
    }

    @Test
    void theNextAgentRepeatsTheSameReportAndDeliversNothingTwice() throws IOException {
        TestJob job = job("echo done");
        RunEnd first = run(job);
        agent.close();
        server.ends.clear();
        Files.delete(folder.resolve("out"));
        startAgent();

        assertThat(end(job).endedAt()).isEqualTo(first.endedAt());
        assertThat(end(job).stagedOut()).isTrue();
        assertThat(exists("out")).isFalse();
    }

    @Test
    void aLostReportIsRepeated() {
        TestJob job = job("true");
        RunEnd first = run(job);
        server.ends.clear();

        assertThat(end(job)).isEqualTo(first);
    }

    @Test
    void outputWaitsForTheServer() throws IOException {
        TestJob job = listAndAwaitWaiting(job(WAIT + "echo done"));
        server.setDown(true);
        until(() -> server.refusedConnections.get() > 0);
        release();
        until(() -> record(job).contains("\nended "));
        assertThat(exists("out")).isFalse();

        server.setDown(false);
        assertThat(end(job).exitStatus()).isZero();
        assertThat(read("out")).isEqualTo("done\n");
    }

    @Test
    void anUnlistedRunIsKilledBeforeNewWorkAndDeliversNothing() throws IOException {
        TestJob old = listAndAwaitWaiting(job("trap '' TERM; echo $$ > pid; echo stale >&2\n" + WAIT));
        agent.close();
        server.unlist(old.id);
        TestJob next = list(job("test -d /proc/$(cat pid) || echo gone").with("Join_Path", "oe"));
        startAgent();

        end(next);
        until(() -> Files.exists(spool.resolve("kept/7.1.ER")));
        assertThat(read("out")).isEqualTo("gone\n");
        assertThat(exists("err")).isFalse();
        assertThat(server.ends).doesNotContainKey(old.id);
    }

    @Test
    void aKilledShepherdMeansALostRunWithNoProcessLeft() throws IOException {
        TestJob job = listAndAwaitWaiting(job("echo so far; echo $PPID > shepherd; echo $$ > pid\n" + WAIT));
        ProcessHandle.of(pidIn("shepherd")).orElseThrow().destroyForcibly();

        assertThat(end(job).outcome()).isEqualTo(Outcome.LOST);
        assertThat(isAlive(pidIn("pid"))).isFalse();
        assertThat(read("out")).isEqualTo("so far\n");
    }

    @Test
    void aKilledSpawnerIsReplaced() throws IOException {
        TestJob job = listAndAwaitWaiting(job("echo $PPID > shepherd\n" + WAIT));
        ProcessHandle spawner = ProcessHandle.of(pidIn("shepherd"))
                .flatMap(ProcessHandle::parent)
                .orElseThrow();
        spawner.destroyForcibly();
        until(() -> !spawner.isAlive());
        release();

        assertThat(end(job).exitStatus()).isZero();
        assertThat(run(job("exit 2")).exitStatus()).isEqualTo(2);
    }

    @Test
    void aBareRecordAfterAPowerCutIsALostRun() throws IOException {
        TestJob job = job("touch ran");
        agent.close();
        Files.createFile(spool.resolve("runs/7.1"));
        list(job);
        startAgent();

        assertThat(end(job).outcome()).isEqualTo(Outcome.LOST);
        assertThat(exists("ran")).isFalse();
    }

    @Test
    void neitherARunOfAnotherSpoolNorAnEndingOneIsStarted() {
        TestJob foreign = job("touch ran");
        foreign.spool = "another";
        TestJob deleted = job("touch ran");
        deleted.goal = Goal.ENDING;

        assertThat(run(foreign).outcome()).isEqualTo(Outcome.LOST);
        assertThat(run(deleted).outcome()).isEqualTo(Outcome.NOT_STARTED);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aRunReportedAsNotStartedStaysSoEvenIfItNowCould() {
        TestJob job = job("touch ran");
        job.user = "no-such-user";
        run(job);
        agent.close();
        server.ends.clear();
        job.user = OWNER;
        list(job);
        startAgent();

        assertThat(end(job).outcome()).isEqualTo(Outcome.NOT_STARTED);
        assertThat(exists("ran")).isFalse();
    }

    @Test
    void aSpoolHasOneAgent() {
        assertThatThrownBy(() -> Agent.start(settings(), server, hooks))
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageEndingWith(spool + ": another agent is using it");
    }
}
