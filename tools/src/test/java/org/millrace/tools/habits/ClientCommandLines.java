package org.millrace.tools.habits;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.millrace.tools.cluster.Shell.Result;
import org.millrace.tools.cluster.TestCluster;

/**
 * The commands that programs which drive PBS run, with their output read as those programs read it. The cluster has two
 * nodes of four CPUs, 8gb and two GPUs.
 */
abstract class ClientCommandLines {
    private static final String JOB_ID = "\\d+\\.[\\w-]+";
    private static final String UNKNOWN = "987654321";
    private static final String LONG_JOB = "exec sleep 300";

    private final TestCluster cluster;
    private final Path folder;

    ClientCommandLines(TestCluster cluster) {
        this.cluster = cluster;
        this.folder = cluster.shell().folder();
    }

    private void script(String name, String directives, String body) throws IOException {
        Files.writeString(
                folder.resolve(name), "#!/bin/bash\n" + directives.replaceAll("(?m)^", "#PBS ") + "\n" + body + "\n");
    }

    /** Several tools take all that {@code qsub} prints, on either stream, for the id. */
    private String submit(String line) {
        String printed = cluster.run(line + " 2>&1").out();
        assertThat(printed).matches(JOB_ID + "\n");
        return printed.strip();
    }

    private String running(String line) {
        String job = submit(line);
        cluster.awaitState(job, "R");
        return job;
    }

    private String finished(String line) {
        String job = submit(line);
        cluster.awaitState(job, "F");
        return job;
    }

    private void cancel(String job) {
        assertThat(cluster.run("qdel '" + job + "'")).isEqualTo(new Result(0, "", ""));
        cluster.awaitState(job.strip(), "F");
    }

    private static Map<String, String> attributesIn(String listing) {
        Map<String, String> attributes = new HashMap<>();
        listing.replace("\n\t", "")
                .lines()
                .filter(line -> line.startsWith(" "))
                .map(line -> line.strip().split(" = ", 2))
                .forEach(parts -> attributes.put(parts[0], parts[1]));
        return attributes;
    }

    private static JsonNode json(String text) throws IOException {
        return new ObjectMapper().readTree(text);
    }

    private static String numberOf(String job) {
        return job.substring(0, job.indexOf('.'));
    }

    @Test
    void nextflow() throws IOException {
        script(
                ".command.run",
                "-l walltime=00:30:00\n-N nf-ALIGN_(1)\n-o " + folder
                        + "/.command.log\n-j oe\n-q workq\n-l select=1:ncpus=4:mem=8192mb\n-l walltime=01:00:00",
                LONG_JOB);
        script(".torque.run", "-l nodes=1:ppn=4\n-l mem=8gb", LONG_JOB);
        String pro = running("qsub -N nf-ALIGN .command.run");
        String torque = running("qsub -N nf-SORT .torque.run");

        for (String poll : List.of(
                "qstat -f workq",
                "qstat -f $(qstat -B | grep -Ev '^Server|^---' | awk '{print \"@\" $1}')",
                "qstat -f -1",
                "qstat -f -1 workq")) {
            assertThat(cluster.output(poll + " | grep -E '(Job Id:|job_state =)'"))
                    .contains("Job Id: " + pro + "\n    job_state = R", "Job Id: " + torque + "\n    job_state = R");
        }
        assertThat(attributesIn(cluster.output("qstat -f " + pro))).containsEntry("Resource_List.walltime", "00:30:00");
        cluster.output("qdel " + pro + " " + torque);
        cluster.await("test -z \"$(qselect -q workq)\"");
        assertThat(cluster.run("qstat -f workq")).isEqualTo(new Result(0, "", ""));
    }

    @Test
    void aiida() throws IOException {
        script(
                "_aiidasubmit.sh",
                "-r n\n-m n\n-N aiida-7\n-V\n-o _stdout.txt\n-e _stderr.txt\n-q workq\n-A lab\n-p 5\n-h\n-l walltime=00:10:00\n-l select=2:mpiprocs=4:ncpus=4:mem=2000000kb",
                LONG_JOB);
        String gone = finished("qsub -- /bin/true");
        String job = submit("qsub _aiidasubmit.sh");
        cluster.output("qrls " + job);
        cluster.await("qstat -f " + job + " | grep -q resources_used.cput");

        Result poll = cluster.run("qstat -f " + gone + " " + job + " " + UNKNOWN);

        assertThat(poll.err().lines())
                .hasSize(2)
                .allMatch(line -> line.contains("Unknown Job Id") || line.contains("Job has finished"));
        assertThat(poll.out()).startsWith("Job Id: " + job + "\n");
        Map<String, String> shown = attributesIn(poll.out());
        assertThat(shown)
                .containsEntry("exec_host", "n1/0*4+n2/0*4")
                .containsEntry("Resource_List.ncpus", "8")
                .containsEntry("Resource_List.nodect", "2")
                .containsEntry("Resource_List.walltime", "00:10:00");
        assertThat(shown.get("Job_Owner")).contains("@");
        assertThat(List.of(shown.get("resources_used.walltime"), shown.get("resources_used.cput")))
                .allMatch(time -> time.matches("\\d+:\\d\\d:\\d\\d"));
        assertThat(List.of(shown.get("ctime"), shown.get("stime")))
                .allMatch(date -> date.matches("\\w{3} \\w{3} [ \\d]\\d \\d\\d:\\d\\d:\\d\\d \\d{4}"));
        cancel(job);
        assertThat(cluster.output("tracejob -v " + job)).contains(job);
    }

    @Test
    void toil() throws IOException {
        assertThat(cluster.output("pbsnodes --version"))
                .startsWith("pbs_version = ")
                .contains("PBSPro");
        script(
                "toil.sh",
                "-o " + folder + "/toil.${PBS_JOBID}.out\n-e " + folder + "/toil.${PBS_JOBID}.err",
                "echo \"$A|$B\"; until [ -e \"$PBS_O_WORKDIR/toil-gate\" ]; do sleep 0.05; done; exit 3");
        String line = "qsub -S /bin/sh -V -N toil_job_3 -v \"A='x y',B=1\" -l select=1:mem=2097152K:ncpus=2 toil.sh";
        String job = running(line);
        String other = running(line);

        String[] row =
                cluster.output("qstat -x " + numberOf(job) + " | tail -1").split("\\s+");
        assertThat(row[0]).startsWith(numberOf(job) + ".");
        assertThat(row[3]).matches("0|\\d+:\\d\\d:\\d\\d");
        assertThat(row[4]).isEqualTo("R");
        assertThat(cluster.output("qstat -x -f " + numberOf(job))).doesNotContain("Exit_status");
        cancel(other + "\n");
        cluster.output("touch toil-gate");
        cluster.awaitState(job, "F");
        assertThat(cluster.output("qstat -x -f " + numberOf(job))).contains("Exit_status = 3\n");
        assertThat(folder.resolve("toil." + job + ".out")).hasContent("x y|1");
    }

    @Test
    void psij() throws IOException {
        String header =
                "-N=\"psij\"\n-V\n-l select=2:ncpus=4:mpiprocs=4:mem=1073741824\n-l place=scatter:%s\n-l walltime=0:10:0\n-e /dev/null\n-o /dev/null";
        script("psij-short.job", header.formatted("shared"), "true");
        script("psij-long.job", header.formatted("exclhost"), LONG_JOB);
        String done = finished("qsub psij-short.job");
        String job = running("qsub psij-long.job");

        JsonNode jobs =
                json(cluster.output("qstat -f -F json -x " + done + " " + job)).get("Jobs");

        assertThat(jobs.get(done).get("Exit_status").isInt()).isTrue();
        assertThat(jobs.get(done).get("Exit_status").intValue()).isZero();
        assertThat(jobs.get(job).get("job_state").textValue()).isEqualTo("R");
        assertThat(jobs.get(job).get("Job_Name").textValue()).endsWith("psij");
        assertThat(cluster.output("qstat -u $(id -un)").lines()).anyMatch(row -> row.startsWith(numberOf(job) + "."));
        cancel(job);
        assertThat(cluster.run("test -c /dev/null").status()).isZero();
    }

    @Test
    void openOnDemand() throws IOException {
        String first = submit("echo true | qsub -h");
        String server = first.substring(first.indexOf('.') + 1);
        String job = submit("echo true | PBS_DEFAULT=" + server
                + " qsub -h -r y -M ada@example.org -m n -N ood -S /bin/bash -o ood.out -e ood.err -q workq -p 1 -A lab -V -j oe -a 209912251530.00"
                + " -l walltime=01:00:00 -l ncpus=2 -v A=1,B=2 -W depend=afterok:" + first + ":" + first + ",afterany:"
                + first);
        String array = cluster.output("echo true | qsub -h -J 1-2");

        assertThat(attributesIn(cluster.output("qstat -f -t " + job)))
                .containsEntry("job_state", "H")
                .containsEntry("Account_Name", "lab")
                .containsEntry("Resource_List.ncpus", "2");
        assertThat(cluster.output("qstat -f -t")).contains("Job Id: " + array, "Job Id: " + array.replace("[]", "[2]"));
        assertThat(cluster.output("qselect -u $(id -un),nobody").lines()).contains(job, array);
        assertThat(cluster.output("qselect -T").lines()).contains(job, array.replace("[]", "[1]"));
        JsonNode node =
                json(cluster.output("pbsnodes -aSj -F json")).get("nodes").get("n1");
        assertThat(node.get("ncpus f/t").textValue()).matches("\\d/4");
        assertThat(node.get("ngpus f/t").textValue()).matches("\\d/2");
        cluster.output("qrls " + job + " && qhold " + job);
        List.of(job, array, first).forEach(this::cancel);
        assertThat(cluster.run("qstat -f -t " + job).err()).contains("Job has finished");
        assertThat(cluster.run("qstat -f -t " + UNKNOWN).err()).contains("Unknown Job Id");
    }

    @Test
    void batchspawner() throws IOException {
        String server = cluster.output("qstat -B | awk 'NR == 3 {print $1}'");
        String scopes = "[\"access:servers!user=ada\", \"it's, here\"]";
        for (String destination : List.of("workq@" + server, "@" + server)) {
            script(
                    "notebook.sh",
                    "-q " + destination + "\n-l select=1:ncpus=2:mem=4gb\n-N jupyterhub-singleuser\n-v TOKEN,SCOPES",
                    "echo \"$TOKEN $SCOPES\" > $PBS_O_WORKDIR/notebook.$PBS_JOBID\n" + LONG_JOB);
            Files.writeString(folder.resolve("scopes"), scopes);
            String job = running(
                    "env -i MILLRACE_HOME=$MILLRACE_HOME TOKEN=t0k SCOPES=\"$(cat scopes)\" $(command -v qsub) < notebook.sh");

            assertThat(cluster.output("qstat -fx " + job))
                    .contains("job_state = R")
                    .containsPattern("exec_host = [\\w_-]+/");
            cluster.await("test -s notebook." + job);
            assertThat(folder.resolve("notebook." + job)).hasContent("t0k " + scopes);
            cancel(job);
        }
    }

    @Test
    void reframe() throws IOException {
        script(
                "rfm_job.sh",
                "-N rfm_test\n-l walltime=0:10:0\n-l select=2:mpiprocs=4:ncpus=4",
                "echo begun; until [ -e \"$PBS_O_WORKDIR/rfm-gate\" ]; do sleep 0.05; done");
        String job = running("qsub -o rfm_job.out -e rfm_job.err rfm_job.sh");
        String waiting = submit("qsub -h -- /bin/true");

        assertThat(cluster.output("qstat -f " + job + " " + waiting).split("\n\n"))
                .hasSize(2)
                .allMatch(block -> block.startsWith("Job Id: "));
        assertThat(folder.resolve("rfm_job.out")).doesNotExist();
        cluster.output("touch rfm-gate");
        cluster.awaitState(job, "F");
        assertThat(cluster.run("qstat -f " + job + " " + waiting).status()).isEqualTo(35);
        assertThat(folder.resolve("rfm_job.out")).hasContent("begun");
        assertThat(folder.resolve("rfm_job.err")).isEmptyFile();
        assertThat(json(cluster.output("qstat -xf -F json " + job))
                        .get("Jobs")
                        .get(job)
                        .has("Exit_status"))
                .isTrue();
        Result unknown = cluster.run("qstat -xf -F json " + UNKNOWN);
        assertThat(unknown.status()).isEqualTo(153);
        assertThat(json(unknown.out()).get("Jobs")).isEmpty();
        cancel(waiting);
    }

    @Test
    void batchtools() throws IOException {
        script("batchtools.job", "-J 1-2\n-j oe\n-o batchtools.log", "touch $PBS_O_WORKDIR/batchtools.$PBS_ARRAYID");
        String queued = submit("qsub -l select=1:ncpus=64 -- /bin/true");
        String held = submit("qsub -h -- /bin/true");

        assertThat(cluster.output("qselect -u $(id -un) -s QW").lines())
                .contains(queued)
                .doesNotContain(held);
        assertThat(cluster.output("qselect -u $(id -un) -s EHRT").lines())
                .contains(held)
                .doesNotContain(queued);
        assertThat(cluster.run("qselect -u nobody -s QW")).isEqualTo(new Result(0, "", ""));
        String array = cluster.output("qsub batchtools.job 2>&1");
        cluster.awaitState(array.replace("[]", "[2]"), "XF");
        assertThat(folder.resolve("batchtools.2")).exists();
        cluster.output("qmgr -c 'create queue full queue_type=e, enabled=t, max_queuable=0'");
        assertThat(cluster.run("qsub -q full batchtools.job 2>&1").out())
                .contains("Maximum number of jobs already in queue");
        cluster.output("qmgr -c 'delete queue full'");
        List.of(queued, held).forEach(this::cancel);
    }
}
