package org.millrace.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.millrace.schemas.run.ListedRun.Goal;
import org.millrace.schemas.run.Notice;
import org.millrace.schemas.run.Notice.Kind;
import org.millrace.schemas.run.RunEnd;

class JobEndTest extends AgentFixture {
    private static final long MEGABYTE = 1 << 20;
    private static final String HOLD_30_MB = "big=$(head -c 30000000 /dev/zero | tr '\\0' x); sleep 60";

    @Test
    void walltimeEndsTheJobAndSaysSo() throws IOException {
        RunEnd end = run(job("echo started; sleep 60 && echo finished").limited("walltime", 1));

        assertThat(end.exitStatus()).isEqualTo(-29);
        assertThat(end.note()).matches("job killed: walltime \\d+ exceeded limit 1");
        assertThat(end.usage().wallMillis()).isGreaterThanOrEqualTo(1000);
        assertThat(read("out")).isEqualTo("started\n");
        assertThat(read("err")).endsWith("=>> PBS: " + end.note() + "\n");
    }

    @Test
    void aChangedWalltimeTakesEffect() {
        TestJob job = listAndAwaitWaiting(job(WAIT).limited("walltime", 3600));

        assertThat(run(job.limited("walltime", 1)).exitStatus()).isEqualTo(-29);
    }

    @Test
    void aDeletedJobMayCleanUpAndTheFarewellComesLast() throws IOException {
        TestJob job = listAndAwaitWaiting(job("trap 'sleep 0.3; echo cleaned >&2; exit 5' TERM\n" + WAIT));
        job.goal = Goal.ENDING;
        job.farewell = "Job deleted as requested by root@head";

        assertThat(run(job).exitStatus()).isEqualTo(5);
        assertThat(read("err")).endsWith("cleaned\n=>> PBS: Job deleted as requested by root@head\n");
    }

    @Test
    void aJobThatIgnoresTermIsKilledAfterTheDelay() {
        TestJob job = listAndAwaitWaiting(job("trap '' TERM\n" + WAIT));
        job.goal = Goal.ENDING;
        job.killDelaySeconds = 1;

        assertThat(run(job).exitStatus()).isEqualTo(265);
    }

    @Test
    void aJobCanBeDeletedWhenItsOrdersCannotBeWritten() throws IOException {
        TestJob job = listAndAwaitWaiting(job(WAIT));
        Files.createDirectory(spool.resolve("runs/7.1.new"));
        job.goal = Goal.ENDING;

        assertThat(run(job).exitStatus()).isEqualTo(271);
    }

    @Test
    void noDaemonOutlivesItsJob() throws IOException {
        RunEnd end = run(job("(setsid sh -c 'trap \"\" TERM; echo $$ > daemon; exec sleep 60' &)\n"
                + "until [ -s daemon ]; do sleep 0.02; done"));

        assertThat(end.exitStatus()).isZero();
        assertThat(isAlive(pidIn("daemon"))).isFalse();
    }

    @Test
    void enforcesEachLimitOnTheWholeTree() throws IOException {
        TestJob memory = list(job(HOLD_30_MB).limited("mem", 10 * MEGABYTE).with("Error_Path", folder + "/mem"));
        TestJob perProcess = list(job(HOLD_30_MB).limited("pmem", 10 * MEGABYTE));
        TestJob virtual = list(job(HOLD_30_MB).limited("vmem", 25 * MEGABYTE));
        TestJob cpu = list(job("(setsid timeout 35 sh -c 'while :; do :; done' &); sleep 60")
                .limited("cput", 1));
        TestJob within = list(job(WAIT).limited("mem", 100 * MEGABYTE).limited("cput", 100));

        assertThat(end(memory).exitStatus()).isEqualTo(-27);
        assertThat(read("mem")).containsPattern("=>> PBS: job killed: mem .*exceeded limit 10240kb\n$");
        assertThat(end(perProcess).exitStatus()).isEqualTo(-27);
        assertThat(end(perProcess).note()).contains("pmem");
        assertThat(end(perProcess).usage().memoryBytes()).isGreaterThan(10 * MEGABYTE);
        assertThat(end(virtual).exitStatus()).isEqualTo(-26);
        assertThat(end(cpu).exitStatus()).isEqualTo(-28);
        assertThat(end(cpu).usage().cpuMillis()).isGreaterThan(1000);
        release();
        assertThat(end(within).exitStatus()).isZero();
    }

    @Test
    void samplesALiveRun() throws IOException {
        TestJob job = listAndAwaitWaiting(job("echo $$ > pid\n" + WAIT));
        until(() -> server.samples.get(job.id).memoryBytes() > 0);

        assertThat(server.samples.get(job.id).sessionId()).isEqualTo(pidIn("pid"));
        assertThat(server.samples.get(job.id).wallMillis()).isPositive();
    }

    @Test
    void eachNoticeActsOnceAcrossRestarts() throws IOException {
        TestJob job = listAndAwaitWaiting(job("trap 'echo got >> signals' USR1\n" + WAIT));
        job.notices.add(new Notice(1, Kind.OUTPUT, "to output"));
        job.notices.add(new Notice(2, Kind.SIGNAL, "10"));
        list(job);
        until(() -> exists("signals") && server.noticesDone.getOrDefault(job.id, 0) == 2);

        agent.close();
        job.notices.add(new Notice(3, Kind.ERROR, "to error"));
        list(job);
        startAgent();
        until(() -> server.noticesDone.get(job.id) == 3);
        release();
        end(job);

        assertThat(read("signals")).isEqualTo("got\n");
        assertThat(read("out")).isEqualTo("to output\n");
        assertThat(read("err")).containsOnlyOnce("to error\n");
    }
}
