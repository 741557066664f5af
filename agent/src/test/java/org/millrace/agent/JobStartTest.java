package org.millrace.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.millrace.agent.spool.AgentUser;
import org.millrace.model.job.JobId;
import org.millrace.model.request.Chunk;
import org.millrace.model.request.Term;
import org.millrace.schemas.run.RunEnd;
import org.millrace.schemas.run.RunEnd.Outcome;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.scheduler.Allocation.Slot;

class JobStartTest extends AgentFixture {
    @Test
    void runsAScriptAsItsOwnerAndReportsItsStatus() throws IOException {
        RunEnd end = run(job("pwd; id -u; echo oops >&2; exit 143"));

        assertThat(end.outcome()).isEqualTo(Outcome.EXITED);
        assertThat(end.exitStatus()).isEqualTo(143);
        assertThat(end.stagedOut()).isTrue();
        assertThat(end.note()).isEmpty();
        assertThat(end.usage().sessionId()).isPositive();
        assertThat(read("out")).isEqualTo(folder + "\n" + Files.getAttribute(folder.resolve("out"), "unix:uid") + "\n");
        assertThat(read("err")).isEqualTo("oops\n");
        assertThat(Files.getOwner(folder.resolve("out")).getName()).isEqualTo(OWNER);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve("out"))))
                .isEqualTo("rw-------");
        assertThat(server.host.resources())
                .containsEntry("ncpus", "64")
                .containsEntry("arch", "linux")
                .containsKey("mem");
    }

    @Test
    void aSignalGives256PlusItsNumber() {
        assertThat(run(job("kill -TERM $$")).exitStatus()).isEqualTo(271);
    }

    @Test
    void givesTheJobItsOwnVariablesAndNoOthers() throws IOException {
        TestJob job = job("");
        job.command = List.of("env", "-0");
        job.environment.putAll(Map.of(
                "ODD", "café 'q' \\ \"d\"\nnext=line",
                "BASH_FUNC_f%%", "() { :; }",
                "PBS_JOBID", "1.other",
                "PBS_ARRAY_INDEX", "3",
                "CUDA_VISIBLE_DEVICES", "0,1"));
        run(job);

        List<String> variables = List.of(read("out").split("\0"));
        assertThat(variables)
                .contains(
                        "ODD=café 'q' \\ \"d\"\nnext=line",
                        "BASH_FUNC_f%%=() { :; }",
                        "PBS_JOBID=7.head",
                        "PBS_JOBNAME=test",
                        "PBS_QUEUE=workq",
                        "PBS_O_QUEUE=router",
                        "PBS_O_HOST=login1",
                        "PBS_ENVIRONMENT=PBS_BATCH",
                        "CUDA_VISIBLE_DEVICES=",
                        "USER=" + OWNER,
                        "PATH=/usr/bin:/bin:" + top.resolve("bin"),
                        "MILLRACE_HOME=" + top.resolve("home"));
        assertThat(variables.stream()
                        .map(variable -> variable.split("=")[0])
                        .filter(name -> !name.matches("PBS_(?!ARRAY).*")))
                .containsExactlyInAnyOrder(
                        "ODD",
                        "BASH_FUNC_f%%",
                        "CUDA_VISIBLE_DEVICES",
                        "USER",
                        "LOGNAME",
                        "HOME",
                        "SHELL",
                        "PATH",
                        "TMPDIR",
                        "MILLRACE_HOME",
                        "ENVIRONMENT",
                        "NCPUS",
                        "OMP_NUM_THREADS");
    }

    @Test
    void passesOnNoDescriptorOrSignalSetting() throws IOException {
        TestJob signals = job("");
        signals.command = List.of("grep", "-E", "^Sig(Blk|Ign)", "/proc/self/status");
        run(signals);
        assertThat(read("out").lines()).hasSize(2).allMatch(line -> line.matches("\\w+:\\s0+"));

        TestJob descriptors = job("");
        descriptors.command = List.of("ls", "/proc/self/fd");
        run(descriptors);
        assertThat(read("out").lines()).containsExactly("0", "1", "2", "3");
    }

    @Test
    void describesThePlacement() throws IOException {
        TestJob job = job(
                "cat $PBS_NODEFILE; echo $PBS_NP $PBS_NUM_NODES $PBS_NUM_PPN $NCPUS $OMP_NUM_THREADS $CUDA_VISIBLE_DEVICES");
        job.cpusPerSlot = 8;
        job.chunks = List.of(
                new Chunk(2, List.of(new Term("mpiprocs", "2"), new Term("ompthreads", "4"))), new Chunk(1, List.of()));
        job.slots = List.of(
                new Slot("n1[0]", "n1", 0, 0, 0, List.of(3)),
                new Slot("n2", null, 1, 0, 0, List.of(0)),
                new Slot("n1", null, 2, 0, 1, List.of(1)));
        run(job);

        assertThat(read("out").lines()).containsExactly("n1", "n1", "n2", "n2", "n1", "24 2 8 4 4 1,3");
    }

    @Test
    void aSubjobKnowsItsIndex() throws IOException {
        TestJob job = job("echo $PBS_ARRAY_INDEX $PBS_ARRAYID \"$PBS_ARRAY_ID\" \"$PBS_JOBID\"")
                .with("Output_Path", "head:$PBS_O_WORKDIR/${PBS_JOBNAME}.^array_index^.$PBS_ARRAYID.$OTHER");
        job.id = new RunId(JobId.ofArray(7).subjob(2), 1);
        run(job);

        assertThat(read("test.2.2.$OTHER")).isEqualTo("2 2 7[].head 7[2].head\n");
    }

    @Test
    void theFirstLineBeatsTheShellAndArgumentsStayWhole() throws IOException {
        TestJob job = job("#! /usr/bin/env bash\nprintf '[%s]' \"${BASH_VERSION:+bash}\" \"$@\"")
                .with("Shell_Path_List", "/no/shell");
        job.command = List.of("a", "b  'c'", "");
        run(job);

        assertThat(read("out")).isEqualTo("[bash][a][b  'c'][]");
    }

    @Test
    void usesTheShellListedForThisHost() throws IOException {
        run(job("echo ${BASH_VERSION:+bash}").with("Shell_Path_List", "/no/shell@n2,/bin/sh,/bin/bash@n1"));

        assertThat(read("out")).isEqualTo("bash\n");
    }

    @Test
    void aLoginShellKeepsArgumentsAndThePbsCommands() throws IOException {
        assumeTrue(AgentUser.isRoot(), "an ordinary user's own profile could do anything");
        TestJob plain = job("shopt -q login_shell && echo \"login $1 ${PATH##*:}\"; exit 4")
                .with("Shell_Path_List", "/bin/bash");
        plain.command = List.of("a b");
        plain.loginShell = true;
        assertThat(run(plain).exitStatus()).isEqualTo(4);
        assertThat(read("out")).endsWith("login a b " + top.resolve("bin") + "\n");

        TestJob interpreted = job("#!/bin/sh\necho \"$# $1\"").with("Shell_Path_List", "/bin/bash");
        interpreted.command = List.of("a b");
        interpreted.loginShell = true;
        run(interpreted);
        assertThat(read("out")).endsWith("1 a b\n");
    }

    @Test
    void aMissingCommandIsTheJobsOwnFailure() throws IOException {
        TestJob job = job("");
        job.command = List.of("no-such-program");
        RunEnd end = run(job);

        assertThat(end.exitStatus()).isEqualTo(127);
        assertThat(end.note()).startsWith("cannot run no-such-program: ");
        assertThat(read("err")).contains(end.note());
    }

    @Test
    void aJobThatCannotStartSaysWhy() {
        TestJob stranger = job("touch ran");
        stranger.user = "no-such-user";
        TestJob withoutScript = job("touch ran");
        server.list(withoutScript.listed(), null);
        Map<TestJob, String> causes = Map.of(
                withoutScript,
                "the script is gone",
                list(stranger),
                "user no-such-user has no account",
                list(job("touch ran").with("Shell_Path_List", "/no/shell")),
                "cannot run /no/shell: No such file",
                list(job("touch ran").with("work_dir", "/no/folder")),
                "cannot enter /no/folder: No such file",
                list(job("touch ran").with("group_list", "no-such-group")),
                "group no-such-group does not exist",
                list(job("touch ran").with("group_list", "root")),
                "is not in group root",
                list(job("touch ran").with("stagein", "in@head:/no/input")),
                "/no/input");

        causes.forEach((job, cause) -> {
            assertThat(end(job).outcome()).as(cause).isEqualTo(Outcome.NOT_STARTED);
            assertThat(end(job).note()).contains(cause);
        });
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void anOwnerWithNoHomeStartsWhereTheJobWasSubmitted() throws IOException {
        assumeTrue(AgentUser.isRoot() && !Files.exists(Path.of("/nonexistent")));
        run(job("pwd; echo $HOME").with("work_dir", ""));

        assumeTrue(read("out").endsWith("/nonexistent\n"), "nobody has a home here");
        assertThat(read("out")).startsWith(folder + "\n");
        assertThat(read("err")).contains("cannot enter /nonexistent");
    }

    @Test
    void theOwnerHasNoneOfTheAgentsPrivileges() throws IOException {
        assumeTrue(AgentUser.isRoot());
        run(job("id -G; cd $TMPDIR/..; ls . ../../runs; touch new; rm -f stdout; cat ../../runs/id"));

        assertThat(read("out").strip().split(" ")).doesNotContain("0").allMatch(group -> group.matches("\\d+"));
        assertThat(read("err").lines()).hasSize(5).allMatch(line -> line.endsWith("Permission denied"));
    }

    @Test
    void theTemporaryFolderIsRemovedWithoutFollowingLinks() throws IOException {
        run(
                job(
                        "echo $TMPDIR; touch mine; mkdir -p $TMPDIR/a/b; ln -s $PWD $TMPDIR/a/b/link; chmod 0 $TMPDIR/a/b $TMPDIR/a"));

        assertThat(Path.of(read("out").strip())).isEmptyDirectory();
        assertThat(exists("mine")).isTrue();
    }

    @Test
    void startsEachOfManyJobsOnce() throws IOException {
        List<TestJob> jobs = IntStream.range(0, 100)
                .mapToObj(i -> list(job("echo $PBS_JOBID >> ran")))
                .toList();

        assertThat(jobs).allMatch(job -> end(job).exitStatus() == 0);
        assertThat(read("ran").lines()).hasSize(100).doesNotHaveDuplicates();
    }
}
