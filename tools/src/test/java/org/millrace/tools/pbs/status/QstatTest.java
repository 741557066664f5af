package org.millrace.tools.pbs.status;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.model.config.ObjectKind.JOB;
import static org.millrace.model.config.ObjectKind.QUEUE;
import static org.millrace.model.config.ObjectKind.SERVER;

import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.millrace.model.resource.ValueType;
import org.millrace.model.status.Attribute;
import org.millrace.model.status.Criterion;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.tools.pbs.FakeCaller;
import org.millrace.tools.pbs.status.FakeCluster.Result;

class QstatTest {
    private static final String COUNTS = "state_count=Transit:0 Queued:2 Held:1 Waiting:0 Running:4 Exiting:0 Begun:0 ";

    private final FakeCluster cluster = new FakeCluster()
            .with(JOB, "1.head", "Job_Name=done", "Job_Owner=bob@head", "job_state=F", "queue=workq")
            .with(
                    JOB,
                    "2.head",
                    "Job_Name=running",
                    "Job_Owner=alice@head",
                    "resources_used.cput=00:01:02",
                    "resources_used.walltime=00:15:00",
                    "job_state=R",
                    "queue=workq",
                    "ctime=1656686577",
                    "exec_host=n1.example.org/0*2+10.0.0.7/0*2",
                    "Resource_List.mem=2gb",
                    "Resource_List.ncpus=4",
                    "Resource_List.nodect=2",
                    "Resource_List.walltime=01:00:00",
                    "session_id=1818",
                    "comment=Job run")
            .with(JOB, "3.head", "Job_Name=a rather long job name", "Job_Owner=bob@head", "job_state=Q", "queue=workq")
            .with(
                    QUEUE,
                    "workq",
                    "queue_type=Execution",
                    "total_jobs=7",
                    COUNTS,
                    "resources_max.walltime=01:00:00",
                    "max_run=[u:alice=1],[u:bob=2]",
                    "enabled=True");

    @Test
    void listsUnfinishedJobs() {
        assertThat(cluster.run("qstat")).isEqualTo(new Result(0, """
                Job id            Name             User              Time Use S Queue
                ----------------  ---------------- ----------------  -------- - -----
                2.head            running          alice             00:01:02 R workq          \s
                3.head            a_rather_long_j* bob                      0 Q workq          \s
                """, ""));
    }

    @Test
    void anEmptyListingPrintsNothing() {
        assertThat(new FakeCluster().run("qstat")).isEqualTo(new Result(0, "", ""));
        assertThat(new FakeCluster().run("qstat", "-a")).isEqualTo(new Result(0, "", ""));
    }

    @Test
    void handlesEveryIdOfAList() {
        Result result = cluster.run("qstat", "1", "99", " 2\n", "4/x", "3.head");

        assertThat(result.out().lines().skip(2).map(line -> line.substring(0, 6)))
                .containsExactly("2.head", "3.head");
        assertThat(result.err()).isEqualTo("""
                qstat: 1.head Job has finished, use -x or -H to obtain historical job information
                qstat: Unknown Job Id 99.head
                qstat: illegally formed job identifier: 4/x
                """);
        assertThat(cluster.run("qstat", "1").status()).isEqualTo(35);
        assertThat(cluster.run("qstat", "99", "2").status()).isEqualTo(153);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-f", "-f -F json", "-a", "2 workq", "-Q workq workq", "-q"})
    void anOutageAtAnyPointPrintsNoList(String words) {
        String[] arguments = words.isEmpty() ? new String[0] : words.split(" ", -1);
        cluster.run("qstat", arguments);
        int needed = cluster.queries.size();
        for (int answered = 0; answered < needed; answered++) {
            cluster.queries.clear();
            cluster.queriesBeforeOutage = answered;
            assertThat(cluster.run("qstat", arguments))
                    .isEqualTo(new Result(255, "", "qstat: cannot connect to server head (errno=15010)\n"));
        }
    }

    @Test
    void showsRequestsNodesAndComments() {
        assertThat(cluster.run("qstat", "-ns").out()).isEqualTo("""

                head:\s
                                                                            Req'd  Req'd   Elap
                Job ID          Username Queue    Jobname    SessID NDS TSK Memory Time  S Time
                --------------- -------- -------- ---------- ------ --- --- ------ ----- - -----
                2.head          alice    workq    running      1818   2   4    2gb 01:00 R 00:15
                   n1/0*2+10.0.0.7/0*2
                   Job run
                3.head          bob      workq    a_rather_*    --  --  --     --    --  Q   --\s
                    --\s
                    --\s
                """);
        assertThat(cluster.run("qstat", "-n1", "2").out()).endsWith(" R 00:15 n1/0*2+10.0.0.7/0*2\n");
        assertThat(cluster.run("qstat", "-M", "2").out()).contains(" 256mw ");
    }

    @Test
    void neverCutsIdsOrServerNames() {
        String name = "a-server-with-thirty-letters-x";
        cluster.with(JOB, "123456789012[345]." + name, "job_state=Q")
                .with(SERVER, name, "server_state=Active", "server_host=login.example.org");

        assertThat(cluster.run("qstat").out()).contains("\n123456789012[345]." + name + " ");
        assertThat(cluster.run("qstat", "-a").out()).contains("\n123456789012[345]." + name + " ");
        assertThat(cluster.run("qstat", "-B").out()).contains("\n" + name + " ");
        assertThat(cluster.run("qstat", "-f", "@" + name).status()).isZero();
        assertThat(cluster.run("qstat", "workq@login").status()).isZero();
        assertThat(cluster.run("qstat", "@elsewhere").status()).isEqualTo(255);
    }

    @Test
    void wrapsTheFullViewWherePbsDoes() {
        cluster.with(
                JOB,
                "4.head",
                "ctime=1656686577",
                "Variable_List.PBS_O_HOME=/home/alice",
                "Variable_List.PBS_O_LANG=C.UTF-8",
                "Variable_List.PBS_O_LOGNAME=alice",
                "Variable_List.F=a\nb,c",
                "comment=Job run at Fri Dec 25 at 12:19 on (n1:ncpus=2:mem=1048576kb)+(n2:ncpus=2:mem=1048576kb)");

        assertThat(cluster.run("qstat", "-f", "4").out()).isEqualTo("""
                Job Id: 4.head
                    ctime = Fri Jul  1 14:42:57 2022
                    Variable_List = PBS_O_HOME=/home/alice,PBS_O_LANG=C.UTF-8,
                \tPBS_O_LOGNAME=alice,F=a\\nb\\,c
                    comment = Job run at Fri Dec 25 at 12:19 on (n1:ncpus=2:mem=1048576kb)+(n2:
                \tncpus=2:mem=1048576kb)

                """);
        assertThat(cluster.run("qstat", "-fw", "4").out()).doesNotContain("\t");
        assertThat(cluster.run("qstat", "-f", "-1", "4")).isEqualTo(cluster.run("qstat", "-fw", "4"));
    }

    @Test
    void delimitedValuesEscapeTheDelimiter() {
        cluster.with(JOB, "4.head", "Job_Name=a;b", "job_state=H");

        assertThat(cluster.run("qstat", "-f", "-F", "dsv", "-D", ";", "4").out())
                .isEqualTo("Job Id: 4.head;Job_Name=a\\;b;job_state=H\n");
    }

    @Test
    void narrowsListingsOnTheServer() {
        cluster.run("qstat", "-r", "-t", "-u", "alice,bob", "workq@head");

        assertThat(cluster.lastQuery(JOB).criteria())
                .containsExactly(
                        Criterion.is("User_List", "alice,bob"),
                        Criterion.is("job_state", "RS"),
                        Criterion.is("queue", "workq"));
        assertThat(cluster.lastQuery(JOB).options()).containsExactly(Query.Option.SUBJOBS);
        assertThat(cluster.lastQuery(JOB).attributes()).isNotEmpty().doesNotContain("Variable_List");
        assertThat(cluster.run("qstat", "nowhere")).isEqualTo(new Result(170, "", "qstat: Unknown queue nowhere\n"));
    }

    @Test
    void showsProgressOfJobsAndArrays() {
        cluster.with(JOB, "5[].head", "job_state=B", "array_state_count=Queued:0 Running:4 Exiting:0 Expired:2");

        assertThat(cluster.run("qstat", "-p").out()).contains("% done", " 25  R ", " --  Q ", " 33  B ");
        assertThat(cluster.run("qstat", "-J").out().lines().skip(2))
                .singleElement()
                .asString()
                .startsWith("5[].head");
    }

    @Test
    void ordersByEstimatedStartOrByNumber() {
        ZonedDateTime noon = new FakeCaller().now.atZone(ZoneOffset.UTC);
        cluster.with(JOB, "4.head", "job_state=R", "stime=1656686577");

        assertThat(Stream.of(
                        noon.minusHours(1),
                        noon.plusMinutes(90),
                        noon.plusDays(2),
                        noon.plusMonths(2),
                        noon.plusYears(9)))
                .map(start ->
                        new Attribute(StartTimes.ESTIMATE, Long.toString(start.toEpochSecond()), ValueType.TIMESTAMP))
                .map(start -> new Status("5.head", List.of(new Attribute("job_state", "Q", ValueType.STRING), start)))
                .map(job -> StartTimes.estimate(job, noon))
                .containsExactly("--", "13:30", "Sun12", "2027", ">5yrs");
        assertThat(cluster.run("qstat", "-T", "3", "4").out()).containsSubsequence("Est", "4.head", "3.head");
        assertThat(cluster.run("qstat", "-E", "3", "2").out()).containsSubsequence("2.head", "3.head");
    }

    @Test
    void showsQueues() {
        assertThat(cluster.run("qstat", "-Q").out())
                .endsWith("\nworkq                0     7 yes  no     2     4     1     0     0     0 Exe*\n");
        assertThat(cluster.run("qstat", "-q").out()).endsWith("""
                workq              --      --    01:00:00  --      4     3   --   E S
                                                               ----- -----
                                                                   4     3
                """);
        assertThat(cluster.run("qstat", "-Qf").out())
                .startsWith("Queue: workq\n")
                .contains("    max_run = [u:alice=1]\n    max_run = [u:bob=2]\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-f -F xml", "-F json", "-a -r", "-Q -B", "-q -f", "-1", "-G -M", "-f -D ,", "-E workq"})
    void refusesOptionsThatDoNotGoTogether(String words) {
        Result result = cluster.run("qstat", words.split(" ", -1));

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).startsWith("qstat: ").contains("usage:");
    }
}
