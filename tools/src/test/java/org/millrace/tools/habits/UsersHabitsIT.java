package org.millrace.tools.habits;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.tools.cluster.Shell;
import org.millrace.tools.cluster.TestCluster;

/** What people and their workflow tools really do, and what has gone wrong for them elsewhere, on a real cluster. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class UsersHabitsIT {
    private static final String SERVER = "a-server-name-of-30-characters";
    private static final ObjectMapper STRICT = new ObjectMapper()
            .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private TestCluster cluster;
    private Path folder;

    @BeforeAll
    void start(@TempDir Path temporary) {
        folder = temporary;
        cluster = new TestCluster(folder);
        cluster.up("--name " + SERVER + " --nodes 2 --ncpus 4 --mem 8gb --ngpus 2");
    }

    @AfterAll
    void stop() {
        cluster.close();
    }

    @Nested
    class OtherTools extends ClientCommandLines {
        OtherTools() {
            super(cluster);
        }
    }

    private void write(String name, String text) throws IOException {
        Files.writeString(folder.resolve(name), text);
    }

    private String finish(String submission) {
        String job = cluster.output(submission);
        cluster.awaitState(job, "F");
        return job;
    }

    private JsonNode jobs(String options) throws IOException {
        return STRICT.readTree(cluster.output("qstat -x -f -F json " + options)).get("Jobs");
    }

    private String attribute(String job, String name) throws IOException {
        return jobs("'" + job + "'").get(job).path(name).asText();
    }

    @Test
    void anExportedEnvironmentArrivesUnchangedAndStaysValidJson() throws IOException {
        write("submit.sh", """
                greet() { echo "hi $1"; }
                export -f greet
                export ODD=$'a "quoted", \\\\slashed\\nline'
                printf '#!/bin/bash\\ngreet you\\nprintf %%s "$ODD"\\n' | qsub -V -v A=005,B=1e5,C=true -o env.out
                """);

        String job = finish("bash submit.sh");

        String odd = "a \"quoted\", \\slashed\nline";
        JsonNode variables = jobs(job).get(job).get("Variable_List");
        assertThat(folder.resolve("env.out")).hasContent("hi you\n" + odd);
        assertThat(Stream.of("ODD", "A", "B", "C")
                        .map(name -> variables.get(name).textValue()))
                .containsExactly(odd, "005", "1e5", "true");
    }

    @Test
    void pollingToolsFindEveryJobThatTheyAskFor() throws IOException {
        String first = cluster.output("JAVA_TOOL_OPTIONS=-Xss1m qsub -h -- /bin/true 2>&1 | cat");
        String second = cluster.output("qsub -h -- /bin/true");

        assertThat(first).matches("\\d+\\." + SERVER);
        assertThat(jobs("-u $(id -un) " + first + " " + second).fieldNames())
                .toIterable()
                .containsExactly(first, second);
        assertThat(cluster.output("qstat -f @$(qstat -B | awk 'NR == 3 {print $1}')"))
                .contains("Job Id: " + first);
        cluster.output("qdel " + first + " " + second);
    }

    @Test
    void loopsOfShortJobsAllRunWhileListingsStayComplete() throws IOException {
        write("tick.sh", "echo $PBS_JOBID >> $PBS_O_WORKDIR/ticks\n");
        Shell.Running loops =
                cluster.shell().start("seq 120 | xargs -P 4 -I _ qsub -N tick -j oe -o /dev/null tick.sh");

        do {
            String printed = loops.outSoFar();
            List<String> acknowledged =
                    printed.substring(0, printed.lastIndexOf('\n') + 1).lines().toList();
            assertThat(cluster.output("qselect -x -N tick").lines()).containsAll(acknowledged);
        } while (loops.process().isAlive());
        Shell.Result submitted = loops.finish();
        cluster.await("test -z \"$(qselect -N tick)\"");

        assertThat(submitted.status()).isZero();
        assertThat(Files.readAllLines(folder.resolve("ticks")))
                .hasSize(120)
                .containsExactlyInAnyOrderElementsOf(submitted.out().lines().toList());
    }

    @Test
    void aDependencyOnAFinishedJobIsJudgedByHowItEnded() {
        String good = finish("qsub -- /bin/true");
        String bad = finish("qsub -- /bin/false");

        finish("qsub -W depend=afterok:" + good + " -o after.out -- /bin/echo ran");
        Shell.Result refused = cluster.run("qsub -W depend=afterok:" + bad + " -- /bin/true");

        assertThat(folder.resolve("after.out")).hasContent("ran");
        assertThat(refused.status()).isNotZero();
        assertThat(refused.err()).contains(bad);
    }

    @Test
    void aFailedChainSaysWhatEachLinkWaitedFor() throws IOException {
        String first = cluster.output("qsub -h -- /bin/false");
        String second = cluster.output("qsub -W depend=afterok:" + first + " -- /bin/true");
        String third = cluster.output("qsub -W depend=afterok:" + second + " -- /bin/true");

        cluster.output("qrls " + first);
        cluster.awaitState(third, "F");

        assertThat(attribute(second, "comment")).contains(first);
        assertThat(attribute(third, "comment")).contains(second);
        assertThat(attribute(third, "Exit_status")).isEmpty();
    }

    @Test
    void aRequestThatCanNeverBeMetSaysSoAndBlocksNobody() throws IOException {
        String huge = cluster.output("qsub -l select=1:ncpus=64 -- /bin/true");

        finish("qsub -- /bin/true");

        assertThat(attribute(huge, "comment")).startsWith("Can Never Run").contains("ncpus", "R: 64", "T: 4");
        cluster.output("qdel " + huge);
    }

    @Test
    void outputGoesToMissingFoldersOrIsKeptWhereTheCommentSays() throws IOException {
        String made = finish("qsub -o 'new/deep/run.$PBS_JOBID.out' -- /bin/echo made");
        String kept = finish("qsub -o /proc/nowhere/out -- /bin/echo kept");

        assertThat(folder.resolve("new/deep/run." + made + ".out")).hasContent("made");
        assertThat(attribute(kept, "run_count")).isEqualTo("1");
        String place = attribute(kept, "comment")
                .replaceFirst("(?s).*(" + Pattern.quote(cluster.home().toString()) + "[^\\s;,]*).*", "$1");
        assertThat(cluster.output("grep -rh kept " + place)).contains("kept");
    }

    @Test
    void aJobThatPassesALimitIsToldWhich() throws IOException {
        write("hog.sh", "#!/bin/bash\nheld=$(head -c 80000000 /dev/zero | tr '\\0' x)\nsleep 100\n");
        String slow = cluster.output("qsub -l walltime=1 -e slow.err -- /bin/sleep 100");
        String hog = finish("qsub -l mem=30mb -e hog.err hog.sh");
        cluster.awaitState(slow, "F");

        assertThat(List.of(attribute(slow, "Exit_status"), attribute(hog, "Exit_status")))
                .containsExactly("-29", "-27");
        assertThat(List.of(attribute(slow, "comment"), cluster.output("tail -1 slow.err")))
                .allMatch(text -> text.contains("walltime"));
        assertThat(List.of(attribute(hog, "comment"), cluster.output("tail -1 hog.err")))
                .allMatch(text -> text.contains("mem"));
    }

    @Test
    void aDeletedJobGetsTimeToCleanUpAndLeavesNothing() throws IOException {
        write("tidy.sh", """
                cd $PBS_O_WORKDIR
                trap 'touch tidying; until [ -e may-finish ]; do sleep 0.05; done; echo tidied; exit 0' TERM
                (trap '' TERM; exec setsid sleep 500) &
                echo $! > stubborn
                while :; do sleep 0.05; done
                """);
        String job = cluster.output("qsub -o tidy.out tidy.sh");
        cluster.await("test -s stubborn");

        cluster.output("qdel " + job);
        cluster.await("test -e tidying");
        assertThat(attribute(job, "job_state")).isEqualTo("E");
        cluster.output("touch may-finish");
        cluster.awaitState(job, "F");

        assertThat(folder.resolve("tidy.out")).hasContent("tidied");
        assertThat(cluster.run("test -e /proc/$(cat stubborn)").status()).isOne();
    }

    @Test
    void interruptingABlockedSubmissionDeletesItsJob() throws IOException {
        Shell.Running qsub = cluster.shell().start("exec qsub -W block=true -- /bin/sleep 300");
        cluster.await("test -s " + qsub.outFile());
        String job = qsub.outSoFar().strip();
        cluster.awaitState(job, "R");

        qsub.process().destroy();

        assertThat(qsub.finish())
                .isEqualTo(
                        new Shell.Result(2, job + "\n", "qsub: wait for job " + job + " interrupted by signal 15\n"));
        cluster.awaitState(job, "F");
        assertThat(attribute(job, "substate")).isEqualTo("91");
    }

    @Test
    void aJobThatCannotStartIsHeldWithTheCause() throws IOException {
        String job = cluster.output("echo true | qsub -S /no/such/shell");
        String array = cluster.output("echo true | qsub -J 1-2 -S /no/such/shell");

        cluster.awaitState(job, "H");
        cluster.await("qstat -xfw -t '" + array + "' | grep -q 'comment = .*/no/such/shell'");
        cluster.awaitState(array, "HF");

        assertThat(attribute(job, "comment")).contains("/no/such/shell");
        cluster.run("qdel " + job + " '" + array + "'");
    }

    @Test
    void aPipelineWrittenForTorqueOnWindowsRuns() throws IOException {
        write("torque.sh", "\uFEFF" + """
                #!/bin/sh
                #PBS –l nodes=2:ppn=2   # pasted from a web page
                #PBS -t 1-1
                #PBS -d .
                #PBS -F "a 'b c'"
                #PBS -j oe -o torque.^array_index^
                echo "$PBS_ARRAYID $PBS_NP $PBS_NUM_NODES $PBS_NUM_PPN $2 $(wc -l < $PBS_NODEFILE) $PWD"
                """.replace("\n", "\r\n"));
        String array = cluster.output("qsub torque.sh");

        finish("qsub -W 'depend=afteranyarray:" + array + "' -d . -o joined.out -- /bin/cat torque.1");

        assertThat(folder.resolve("joined.out")).hasContent("1 4 2 2 b c 4 " + folder.toRealPath());
    }

    @Test
    void jobsOnOneNodeHaveGpusOfTheirOwn() throws IOException {
        write(
                "gpu.sh",
                "cd $PBS_O_WORKDIR\necho \"[${CUDA_VISIBLE_DEVICES-unset}]\" >> gpus\nuntil [ $(wc -l < gpus) = 3 ]; do sleep 0.05; done\n");

        cluster.output("qsub -l select=1:ngpus=1:host=n1 gpu.sh; qsub -l select=1:ngpus=1:host=n1 gpu.sh");
        finish("CUDA_VISIBLE_DEVICES=7 qsub -V -l select=1:host=n1 gpu.sh");

        assertThat(Files.readAllLines(folder.resolve("gpus"))).containsExactlyInAnyOrder("[0]", "[1]", "[]");
    }

    @Test
    void aMillionSubjobsAreTakenAndDeletedAtOnce() throws IOException {
        String array = cluster.output("qsub -h -J 1-1000000 -- /bin/true");

        assertThat(attribute(array, "array_state_count")).contains("Queued:1000000");
        cluster.output("qdel '" + array + "'");
        cluster.awaitState(array, "F");
        assertThat(cluster.run("qsub -h -J 0-1000000 -- /bin/true").err()).contains("Array job exceeds");
    }
}
