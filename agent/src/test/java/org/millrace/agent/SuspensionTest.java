package org.millrace.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.millrace.schemas.run.ListedRun.Goal;
import org.millrace.schemas.run.Notice;
import org.millrace.schemas.run.RunEnd;
import org.millrace.schemas.run.Usage;

class SuspensionTest extends AgentFixture {
    /** A script, its child, and a daemon that has left their session. */
    private static final String TREE = """
            echo $$ > script
            sleep 60 & echo $! > child
            (setsid sleep 60 & echo $! > daemon)
            """ + WAIT;

    private Usage suspend(TestJob job, int number) {
        job.suspension = number;
        list(job);
        return confirmation(job);
    }

    private Usage confirmation(TestJob job) {
        List<Object> stop = List.of(job.id, job.suspension);
        until(() -> server.stops.containsKey(stop));
        return server.stops.get(stop);
    }

    private void resume(TestJob job) {
        job.suspension = 0;
        list(job);
    }

    private boolean isStopped(String pidFile) throws IOException {
        return Files.readString(Path.of("/proc/" + pidIn(pidFile) + "/stat")).contains(") T ");
    }

    @Test
    void aStopIsConfirmedOnceTheWholeTreeStandsStillAndOutlivesTheAgent() throws IOException {
        TestJob job = listAndAwaitWaiting(job(TREE + "exit 3"));
        suspend(job, 1);
        assertThat(List.of(isStopped("child"), isStopped("daemon"))).containsOnly(true);

        agent.close();
        server.stops.clear();
        release();
        startAgent();
        confirmation(job);
        assertThat(server.ends).isEmpty();

        resume(job);
        assertThat(end(job).exitStatus()).isEqualTo(3);
    }

    @Test
    void theTimeSuspendedIsNeitherCountedNorLimited() throws IOException {
        TestJob job = listAndAwaitWaiting(job(WAIT));
        long ranSeconds = suspend(job, 1).wallMillis() / 1000 + 1;
        Instant stopped = Instant.now();
        list(job.limited("walltime", ranSeconds + 1));
        release();
        until(() -> Duration.between(stopped, Instant.now()).toMillis() > 2100);
        resume(job);

        RunEnd end = end(job);
        assertThat(end.exitStatus()).isZero();
        assertThat(end.usage().wallMillis()).isLessThan((ranSeconds + 1) * 1000);
    }

    @Test
    void aSuspendedJobThatIsDeletedGetsToHandleTheSignal() throws IOException {
        TestJob job = listAndAwaitWaiting(job("trap 'echo tidied; exit 4' TERM\n" + WAIT));
        suspend(job, 1);
        job.goal = Goal.ENDING;
        resume(job);

        assertThat(end(job).exitStatus()).isEqualTo(4);
        assertThat(read("out")).isEqualTo("tidied\n");
    }

    @Test
    void aSuspendedJobThatIsKilledEndsWithAllItsProcesses() throws IOException {
        TestJob job = listAndAwaitWaiting(job(TREE));
        suspend(job, 1);
        ProcessHandle.of(pidIn("script")).orElseThrow().destroyForcibly();

        assertThat(end(job).exitStatus()).isEqualTo(265);
        assertThat(List.of(isAlive(pidIn("child")), isAlive(pidIn("daemon")))).containsOnly(false);
    }

    @Test
    void aLateSigcontDoesNotUndoASuspension() throws IOException {
        TestJob job = listAndAwaitWaiting(job(TREE));
        suspend(job, 1);
        job.notices.add(new Notice(1, Notice.Kind.SIGNAL, "18"));
        list(job);
        until(() -> server.noticesDone.containsKey(job.id));

        assertThat(isStopped("child")).isTrue();
    }
}
