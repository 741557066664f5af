package org.millrace.tools.pbs.status;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.model.config.ObjectKind.JOB;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.status.Criterion;
import org.millrace.model.status.Query;
import org.millrace.tools.pbs.status.FakeCluster.Result;

class QselectTest {
    private final FakeCluster cluster = new FakeCluster()
            .with(ObjectKind.QUEUE, "workq")
            .with(JOB, "1.head", "job_state=F")
            .with(JOB, "2.head", "job_state=Q")
            .with(JOB, "3[].head", "job_state=B");

    @Test
    void printsIdsAlone() {
        assertThat(cluster.run("qselect")).isEqualTo(new Result(0, "2.head\n3[].head\n", ""));
        assertThat(cluster.run("qselect", "-x").out()).startsWith("1.head\n");
        assertThat(cluster.run("qselect", "-J").out()).isEqualTo("3[].head\n");
        assertThat(new FakeCluster().run("qselect", "-s", "QW")).isEqualTo(new Result(0, "", ""));
    }

    @Test
    void subjobsStandInForTheirArray() {
        cluster.with(JOB, "3[1].head", "job_state=R");

        assertThat(cluster.run("qselect", "-T").out()).isEqualTo("2.head\n3[1].head\n");
        assertThat(cluster.lastQuery(JOB).options()).containsExactly(Query.Option.SUBJOBS);
    }

    @ParameterizedTest
    @CsvSource({
        "-lncpus.ge.3, Resource_List.ncpus, GE, 3",
        "-lscratch.lt.2G, Resource_List.scratch, LT, 2G",
        "-lwalltime=90, Resource_List.walltime, EQ, 90",
        "-p.gt.50, Priority, GT, 50",
        "-hsu, Hold_Types, EQ, us",
        "-s.ne.QH, job_state, NE, QH",
        "-rn, Rerunable, EQ, False",
        "-qworkq@head, queue, EQ, workq",
        "-ts.le.202207011442.57, stime, LE, 1656686577",
        "-a202207011442, Execution_Time, EQ, 1656686520",
        "-N.eq.x, Job_Name, EQ, .eq.x"
    })
    void eachOptionIsACondition(String option, String attribute, Criterion.Comparison comparison, String value) {
        assertThat(cluster.run("qselect", option).status()).isZero();
        assertThat(cluster.lastQuery(JOB).criteria()).containsExactly(new Criterion(attribute, comparison, value));
    }

    @ParameterizedTest
    @CsvSource({
        "-sZ, 2, illegal -s value",
        "-p.xx.1, 2, illegal -p value",
        "-lncpus, 2, illegal -l value",
        "-tz1200, 2, illegal -t value",
        "-anoon, 2, illegal -a value",
        "-qnowhere, 170, Unknown queue"
    })
    void aMistakeIsNotAnEmptyList(String option, int status, String complaint) {
        Result result = cluster.run("qselect", option);

        assertThat(result.status()).isEqualTo(status);
        assertThat(result.err()).contains(complaint);
    }
}
