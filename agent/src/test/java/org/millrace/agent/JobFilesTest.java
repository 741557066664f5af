package org.millrace.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.millrace.schemas.run.ListedRun.Goal;
import org.millrace.schemas.run.RunEnd;
import org.millrace.schemas.run.RunId;

class JobFilesTest extends AgentFixture {
    private static final String BOTH = "echo one; echo two >&2; echo three\n";

    @Test
    void outputAppearsOnlyAtTheEndEvenIfEmpty() throws IOException {
        TestJob job = listAndAwaitWaiting(job("echo early\n" + WAIT).with("umask", "0022"));
        assertThat(names(folder)).containsExactly("waiting");

        release();
        end(job);
        assertThat(read("out")).isEqualTo("early\n");
        assertThat(read("err")).isEmpty();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve("out"))))
                .isEqualTo("rw-r--r--");
    }

    @Test
    void joinsEitherWay() throws IOException {
        run(job(BOTH).with("Join_Path", "oe"));
        assertThat(read("out")).isEqualTo("one\ntwo\nthree\n");
        assertThat(exists("err")).isFalse();

        Files.delete(folder.resolve("out"));
        run(job(BOTH).with("Join_Path", "eo"));
        assertThat(read("err")).isEqualTo("one\ntwo\nthree\n");
        assertThat(exists("out")).isFalse();
    }

    @Test
    void onePathForBothStreamsLosesNeither() throws IOException {
        run(job("echo an older run"));
        run(job(BOTH).with("Error_Path", "head:" + folder + "/out"));

        assertThat(read("out")).isEqualTo("one\nthree\ntwo\n");
    }

    @Test
    void foldersAreMadeAndReceiveFilesNamedForTheJob() throws IOException {
        run(job("mkdir there\n" + BOTH)
                .with("Output_Path", "head:" + folder + "/new/deep/")
                .with("Error_Path", "head:" + folder + "/there"));

        assertThat(read("new/deep/7.head.OU")).isEqualTo("one\nthree\n");
        assertThat(read("there/7.head.ER")).isEqualTo("two\n");
        assertThat(Files.getOwner(folder.resolve("new")).getName()).isEqualTo(OWNER);
    }

    @Test
    void devNullIsWrittenToAndNeverRemoved() throws IOException {
        Files.createSymbolicLink(folder.resolve("err"), Path.of("/dev/null"));
        RunEnd end = run(job(BOTH).with("Output_Path", "head:/dev/null"));

        assertThat(end.stagedOut()).isTrue();
        assertThat(folder.resolve("err")).isSymbolicLink();
        assertThat(Files.isRegularFile(Path.of("/dev/null"))).isFalse();
    }

    @Test
    void outputThatTheOwnerMayNotWriteIsKeptAndTheNoteSaysWhere() throws IOException {
        Path closed = Files.writeString(top.resolve("closed"), "untouched");
        Files.setPosixFilePermissions(closed, PosixFilePermissions.fromString("r--r--r--"));
        RunEnd end = run(job(BOTH).with("Output_Path", "head:" + closed));

        Path kept = spool.resolve("kept/7.1.OU");
        assertThat(end.exitStatus()).isZero();
        assertThat(end.stagedOut()).isFalse();
        assertThat(end.note())
                .isEqualTo("cannot write " + closed + ": Permission denied; stdout is kept in n1:" + kept);
        assertThat(kept).hasContent("one\nthree\n");
        assertThat(closed).hasContent("untouched");
        assertThat(read("err")).isEqualTo("two\n");
    }

    @Test
    void directOutputIsThereFromTheStartAndSurvivesARerun() throws IOException {
        TestJob job = listAndAwaitWaiting(job("echo first\n" + WAIT).with("Keep_Files", "od"));
        assertThat(read("out")).isEqualTo("first\n");
        assertThat(exists("err")).isFalse();
        release();
        end(job);

        TestJob again = job("echo second").with("Keep_Files", "od");
        again.id = new RunId(job.id.job(), 2);
        run(again);
        assertThat(read("out")).isEqualTo("first\nsecond\n");
    }

    @Test
    void filesAreRemovedOnlyAfterSuccess() throws IOException {
        run(job(BOTH).with("Remove_Files", "oe").with("Keep_Files", "ed"));
        assertThat(folder).isEmptyDirectory();

        run(job(BOTH + "exit 1").with("Remove_Files", "oe"));
        assertThat(names(folder)).containsExactly("err", "out");
    }

    @Test
    void aRequeuedRunDeliversNothingAndItsOutputIsKept() throws IOException {
        TestJob job = listAndAwaitWaiting(
                job("echo partial; touch result\n" + WAIT).with("stageout", "result@head:" + folder + "/copy"));
        job.goal = Goal.REQUEUING;

        assertThat(run(job).note()).contains("stdout is kept in n1:" + spool.resolve("kept/7.1.OU"));
        assertThat(spool.resolve("kept/7.1.OU")).hasContent("partial\n");
        assertThat(names(folder)).containsExactly("result", "waiting");
    }

    @Test
    void stagesFilesInAndOutAndRemovesTheLocalCopies() throws IOException {
        Files.writeString(top.resolve("my input"), "payload\n");
        Files.setPosixFilePermissions(top.resolve("my input"), PosixFilePermissions.fromString("rw-r--r--"));
        RunEnd end = run(job("tr a-z A-Z < staged.in > a.res; echo b > b.res")
                .with("stagein", "staged.in@head:" + top + "/my input")
                .with("stageout", "*.res@head:" + folder + "/results/"));

        assertThat(end.stagedOut()).isTrue();
        assertThat(read("results/a.res")).isEqualTo("PAYLOAD\n");
        assertThat(names(folder.resolve("results"))).containsExactly("a.res", "b.res");
        assertThat(names(folder)).containsExactly("err", "out", "results");
    }

    @Test
    void stagingAFileOntoItselfNeverRemovesIt() throws IOException {
        run(job("echo precious > data"));
        String itself = "data@head:" + folder + "/data";
        RunEnd end = run(job("true").with("stagein", itself).with("stageout", itself));

        assertThat(end.stagedOut()).isTrue();
        assertThat(read("data")).isEqualTo("precious\n");
    }

    @Test
    void aFailedStageOutIsReportedAndTheRestStillGoes() throws IOException {
        RunEnd end = run(
                job("echo made > made").with("stageout", "missing@head:" + folder + "/a,made@head:" + folder + "/b"));

        assertThat(end.stagedOut()).isFalse();
        assertThat(end.note()).startsWith("stage-out failed: ").contains("missing");
        assertThat(read("b")).isEqualTo("made\n");
    }

    @Test
    void aDeliveryThatHangsIsGivenUpAndTheOutputKept() throws IOException {
        deliveryLimit = Duration.ofSeconds(1);
        restartAgent();
        // This reader holds the pipe open and takes nothing, so the copy blocks once it is full.
        TestJob job =
                listAndAwaitWaiting(job("mkfifo -m 666 out; head -c 1000000 /dev/zero; touch $TMPDIR/left; " + WAIT));
        try (RandomAccessFile reader =
                new RandomAccessFile(folder.resolve("out").toFile(), "rw")) {
            release();
            RunEnd end = end(job);

            assertThat(reader.read()).isZero();
            assertThat(end.stagedOut()).isFalse();
            assertThat(end.note()).contains("given up after 1 seconds", "stdout is kept in");
            assertThat(spool.resolve("kept/7.1.OU")).hasSize(1_000_000);
        }
    }
}
