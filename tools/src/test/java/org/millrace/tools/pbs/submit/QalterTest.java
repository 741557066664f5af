package org.millrace.tools.pbs.submit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.millrace.ifl.call.Call;
import org.millrace.model.error.PbsError;
import org.millrace.tools.pbs.FakeCaller;

class QalterTest {
    private final FakeCluster cluster = new FakeCluster();

    @Test
    void sendsAttributesAndResourcesByTheirNames() {
        FakeCaller caller = new FakeCaller("-N", "b", "-h", "n", "-o", "out", "-l", "walltime=2h,mem=", "-A", "", "7");

        assertThat(caller.run(new Qalter(), cluster)).isZero();
        assertThat(cluster.alterations)
                .containsExactly(new Call.AlterJob(
                        "7",
                        Map.of(
                                "Job_Name", "b",
                                "Hold_Types", "n",
                                "Output_Path", "/home/alice/out",
                                "Account_Name", "",
                                "Resource_List.walltime", "2h",
                                "Resource_List.mem", "")));
        assertThat(caller.stdout() + caller.stderr()).isEmpty();
    }

    @Test
    void handlesEveryIdWhateverBecomesOfTheOthers() {
        cluster.refusals.put("99.head", PbsError.UNKNOWN_JOB.exception());
        FakeCaller caller = new FakeCaller("-p", "5", "not/a/job", "99.head", " 8\n");

        assertThat(caller.run(new Qalter(), cluster)).isEqualTo(153);
        assertThat(caller.stderr())
                .isEqualTo("qalter: illegally formed job identifier: not/a/job\nqalter: Unknown Job Id 99.head\n");
        assertThat(cluster.alterations).extracting(Call.AlterJob::job).containsExactly("8");
    }

    @Test
    void aBadValueChangesNothing() {
        FakeCaller caller = new FakeCaller("-N", "b", "-p", "2000", "7");

        assertThat(caller.run(new Qalter(), cluster)).isEqualTo(2);
        assertThat(caller.stderr()).startsWith("qalter: illegal -p value\n").contains("usage: qalter");
        assertThat(cluster.alterations).isEmpty();
    }

    @Test
    void needsAJob() {
        FakeCaller caller = new FakeCaller("-N", "b");

        assertThat(caller.run(new Qalter(), cluster)).isEqualTo(2);
        assertThat(caller.stderr()).startsWith("usage: qalter");
    }
}
