package org.millrace.tools.pbs.submit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.tools.pbs.submit.QsubRun.header;
import static org.millrace.tools.pbs.submit.QsubRun.qsub;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.millrace.ifl.call.Submission;
import org.millrace.model.error.PbsError;
import org.millrace.model.resource.ResourceDef;
import org.millrace.model.resource.ValueType;

class QsubTest {
    @Test
    void anOptionMayFollowTheScriptWhichNamesTheJob() {
        QsubRun run = qsub("runs/my job.sh", "-l", "ncpus=2");
        run.caller.files.put("runs/my job.sh", run.caller.input);

        assertThat(run.shown()).containsEntry("ncpus", "2").containsEntry("Job_Name", "my_job.sh");
        assertThat(run.cluster.submissions.get(0).submitArguments()).isEqualTo("runs/my job.sh -l ncpus=2");
    }

    @Test
    void aCommandNeedsNoScriptAndKeepsItsWords() {
        Submission job = qsub("--", "/bin/echo", "two  words", "\u2013l", "-pe").accepted();

        assertThat(job.command()).containsExactly("/bin/echo", "two  words", "\u2013l", "-pe");
        assertThat(job.script()).isEmpty();
    }

    @Test
    void aScriptGetsArguments() {
        assertThat(header("-F \"a 'b c' #d\"").accepted().command()).containsExactly("a", "b c", "#d");
    }

    @Test
    void aNameMayFillTheLimitAndNoMore() {
        assertThat(qsub("-N", "n".repeat(236)).shown().get("Job_Name")).hasSize(236);
        assertThat(qsub("-N", "n".repeat(237)).refused(2)).contains("illegal -N value", "236");
    }

    @Test
    void aListDoesNotSwallowTheScript() {
        assertThat(qsub("-l", "ncpus=2,", "job.sh").shown()).containsEntry("Job_Name", "job.sh");
        assertThat(qsub("-l", "walltime=", "job.sh").refused(166)).contains("HH:MM:SS");
    }

    @Test
    void mistakesOnTheCommandLineShowTheUsage() {
        assertThat(qsub("-Y").refused(2)).startsWith("qsub: invalid option -- 'Y'\nusage: qsub");
        assertThat(qsub("-j", "xy").refused(2))
                .startsWith("qsub: illegal -j value\n")
                .contains("usage: qsub");
        assertThat(qsub("-pe", "smp", "4").refused(2)).contains("-pe", "ncpus=4");
        assertThat(qsub("job.sh", "input").refused(2)).contains("-F");
        assertThat(qsub("--").refused(2)).contains("usage: qsub");
    }

    @Test
    void aMissingScriptIsNamed() {
        assertThat(qsub("gone.sh").refused(1)).isEqualTo("qsub: script file gone.sh: No such file or directory\n");
    }

    @Test
    void siteResourcesAreKeptWhole() {
        QsubRun run = header("-l filesystems=home:eagle / -l storage=gdata/a1+scratch/a1,jobfs=10GB");
        run.cluster.siteResources.add(new ResourceDef("filesystems", ValueType.STRING, "", false));
        run.cluster.siteResources.add(new ResourceDef("storage", ValueType.STRING, "", false));
        run.cluster.siteResources.add(new ResourceDef("jobfs", ValueType.SIZE, "", false));

        assertThat(run.shown())
                .containsAllEntriesOf(
                        Map.of("filesystems", "home:eagle", "storage", "gdata/a1+scratch/a1", "jobfs", "10gb"));
    }

    @Test
    void theServersDefaultsYieldToTheScript() {
        QsubRun run = header("-N mine -l select=2");
        run.cluster.defaultArguments = "-N site -j oe -l nodes=1,walltime=60";

        assertThat(run.shown())
                .containsAllEntriesOf(
                        Map.of("Job_Name", "mine", "Join_Path", "oe", "select", "2", "walltime", "00:01:00"));
    }

    @Test
    void aMistakeInTheServersDefaultsIsPutDownToThem() {
        QsubRun run = qsub();
        run.cluster.defaultArguments = "-l walltime=soon";

        assertThat(run.refused(166)).contains("default_qsub_arguments: -l walltime=soon");
    }

    @Test
    void theServersRefusalIsTracedToItsLine() {
        QsubRun run = header("-N a / -q nowhere");
        run.cluster.refusals.put("new", PbsError.UNKNOWN_QUEUE.exception());

        assertThat(run.refused(170)).isEqualTo("qsub: Unknown queue\nqsub: line 3: -q nowhere\n");
    }

    @Test
    void aBrokenLimitIsTracedToTheChunksThatAddUpToIt() {
        QsubRun run = header("-l walltime=60 / -l select=3:mem=2gb");
        run.cluster.refusals.put("new", PbsError.EXCEEDS_LIMITS.exception().advising("mem is over 4gb"));

        assertThat(run.refused(188)).contains("line 3").doesNotContain("line 2");
    }

    @Test
    void theIdCanBeLeftOut() {
        QsubRun run = qsub("-z");

        assertThat(run.run()).isZero();
        assertThat(run.cluster.submissions).hasSize(1);
        assertThat(run.caller.stdout()).isEmpty();
    }

    @Test
    void blockingEndsWithTheJobsExitStatus() {
        QsubRun run = qsub("-W", "block=true");
        run.cluster.sightings.add(Map.of("job_state", "R"));
        run.cluster.sightings.add(Map.of("job_state", "F", "Exit_status", "7"));

        assertThat(run.run()).isEqualTo(7);
        assertThat(run.caller.stdout()).isEqualTo("7.head\n");
    }

    @Test
    void blockingSaysWhyAJobNeverRan() {
        QsubRun run = qsub("-W", "block=true");
        run.cluster.sightings.add(Map.of("job_state", "F", "comment", "Deleted by bob"));

        assertThat(run.run()).isEqualTo(3);
        assertThat(run.caller.stderr()).isEqualTo("qsub: 7.head Deleted by bob\n");
    }

    @Test
    void anInteractiveJobTakesNoArgumentsForAScript() {
        assertThat(qsub("-I", "-F", "rm data").onTerminal().refused(2)).contains("-F", "runs no script");
    }
}
