package org.millrace.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.millrace.agent.launch.RemoteFiles;
import org.millrace.schemas.run.RunEnd;

/** The host "far" has the folder of that name as its root, and "twin" shares every file without anyone having said so. */
class RemoteFilesTest extends AgentFixture {
    private static final String ODD = "-a b;$(touch run)`touch run`'\"";
    private static final String COPY = """
            IFS=
            case $2 in far:*) source=$1/${2#far:} ;; *) source=${2#twin:} ;; esac
            case $3 in far:*) target=$1/${3#far:} ;; *) target=${3#twin:} ;; esac
            if [ -e "$source" ]; then cp -Rp "$source" "$target"; else cp -Rp $source "$target"; fi
            """;

    private Path far;

    @Override
    RemoteFiles remoteFiles() {
        return new RemoteFiles("sh " + top + "/copy '" + top + "/far'", List.of(folder + "/shared"), Set.of("head"));
    }

    @BeforeEach
    void makeFarHost() throws IOException {
        far = Files.createDirectory(top.resolve("far"));
        Files.setPosixFilePermissions(far, PosixFilePermissions.fromString("rwxrwxrwx"));
        write(top.resolve("copy"), COPY);
    }

    private static void write(Path file, String text) throws IOException {
        Files.setPosixFilePermissions(Files.writeString(file, text), PosixFilePermissions.fromString("rw-r--r--"));
    }

    private TestJob talker(String output, String error) {
        return job("echo one; echo two >&2").with("Output_Path", output).with("Error_Path", error);
    }

    @Test
    void outputIsCopiedAsTheOwnerAndItsNameStaysText() throws IOException {
        RunEnd end = run(talker("far:/" + ODD, "far:/").with("umask", "0027").with("Keep_Files", "oed"));

        assertThat(end.stagedOut()).isTrue();
        assertThat(names(far)).containsExactly(ODD, "7.head.ER");
        assertThat(far.resolve(ODD)).hasContent("one");
        assertThat(far.resolve("7.head.ER")).hasContent("two");
        assertThat(Files.getOwner(far.resolve(ODD)).getName()).isEqualTo(OWNER);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(far.resolve(ODD))))
                .isEqualTo("rw-r-----");
    }

    @Test
    void onePathForBothStreamsLosesNeitherBeItAFileOrAFolder() throws IOException {
        run(talker("far:/both", "far:/both"));
        Files.setPosixFilePermissions(
                Files.createDirectory(far.resolve("logs")), PosixFilePermissions.fromString("rwxrwxrwx"));
        run(talker("far:/logs", "far:/logs"));

        assertThat(far.resolve("both")).hasContent("one\ntwo");
        assertThat(far.resolve("logs/8.head.OU")).hasContent("one");
        assertThat(far.resolve("logs/8.head.ER")).hasContent("two");
    }

    @Test
    void sharedFoldersAndTheNullDeviceNeedNoCopy() throws IOException {
        RunEnd end = run(talker("far:" + folder + "/shared/out", "far:/dev/null"));
        RunEnd outside = run(talker("far:" + folder + "/shared/../out", "far:" + folder + "/shared-not"));

        assertThat(end.stagedOut()).isTrue();
        assertThat(read("shared/out")).isEqualTo("one\n");
        assertThat(outside.stagedOut()).isFalse();
        assertThat(names(folder)).containsExactly("shared");
    }

    @Test
    void outputThatCannotBeCopiedIsKeptWithTheReason() throws IOException {
        RunEnd end = run(talker("far:/missing/out", "far:/err"));

        assertThat(end.stagedOut()).isFalse();
        assertThat(end.note()).contains("cannot copy to far:/missing/out: cp: ", "stdout is kept in n1:");
        assertThat(spool.resolve("kept/7.1.OU")).hasContent("one");
        assertThat(names(far)).containsExactly("err");
    }

    @Test
    void filesAreStagedBothWaysAndTheLocalCopiesRemoved() throws IOException {
        write(far.resolve(ODD), "odd\n");
        write(far.resolve("1.in"), "one\n");
        write(far.resolve("2.in"), "two\n");
        RunEnd end = run(job("cat input data/* > ./-x:y.res; mkdir tree; echo leaf > tree/leaf")
                .with("stagein", "input@far:/" + ODD + ",data/@far:/*.in")
                .with("stageout", "*.res@far:/,tree/@far:/copy"));

        assertThat(end.stagedOut()).as(end.note()).isTrue();
        assertThat(far.resolve("-x:y.res")).hasContent("odd\none\ntwo");
        assertThat(far.resolve("copy/leaf")).hasContent("leaf");
        assertThat(names(folder)).containsExactly("data", "err", "out");
        assertThat(names(folder.resolve("data"))).isEmpty();
    }

    @Test
    void aFailedCopyKeepsTheJobFromStartingOrItsResultOnTheNode() throws IOException {
        RunEnd unstarted = run(job("touch ran").with("stagein", "input@far:/missing"));
        RunEnd unsent = run(job("echo result > made").with("stageout", "made@far:/missing/made"));

        assertThat(unstarted.note()).contains("missing");
        assertThat(unsent.note()).startsWith("stage-out failed: cp: ");
        assertThat(names(folder)).containsExactly("err", "made", "out");
    }

    @Test
    void aFileThatIsSharedAfterAllIsNeverLost() throws IOException {
        run(job("echo precious > data"));
        String itself = "data@twin:" + folder + "/data";
        RunEnd end = run(job("true").with("stagein", itself).with("stageout", itself));

        assertThat(end.stagedOut()).as(end.note()).isTrue();
        assertThat(read("data")).isEqualTo("precious\n");
    }
}
