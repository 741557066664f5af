package org.millrace.tools.pbs.submit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.tools.pbs.submit.QsubRun.header;
import static org.millrace.tools.pbs.submit.QsubRun.qsub;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.millrace.model.Limits;

class JobEnvironmentTest {
    @Test
    void onlyTheOriginIsRecordedUnasked() {
        assertThat(qsub().exporting("SECRET", "x")
                        .exporting("TZ", "UTC")
                        .accepted()
                        .environment())
                .isEqualTo(Map.of(
                        "PBS_O_HOME", "/home/alice",
                        "PBS_O_LOGNAME", "alice",
                        "PBS_O_PATH", "/usr/bin:/bin",
                        "PBS_O_TZ", "UTC",
                        "PBS_O_WORKDIR", "/home/alice",
                        "PBS_O_SYSTEM", "Linux"));
    }

    @Test
    void valuesMayBeEmptyHoldAnEqualsSignOrComeFromTheCaller() {
        assertThat(qsub("-v", "A=005,B=x=y,C=,HOME,D=it's,E={\"a\":1}")
                        .accepted()
                        .environment())
                .containsAllEntriesOf(
                        Map.of("A", "005", "B", "x=y", "C", "", "HOME", "/home/alice", "D", "it's", "E", "{\"a\":1}"));
    }

    @Test
    void quotesProtectAComma() {
        Map<String, String> expected = Map.of("LIST", "a,b", "MSG", "x y");

        assertThat(qsub("-v", "LIST='a,b',MSG='x y'").accepted().environment()).containsAllEntriesOf(expected);
        assertThat(qsub("-v", "LIST=a\\,b,MSG=x y").accepted().environment()).containsAllEntriesOf(expected);
        assertThat(header("-v \"LIST='a,b',MSG='x y'\"").accepted().environment())
                .containsAllEntriesOf(expected);
        assertThat(header("-v LIST=\"a,b\", MSG='x y'").accepted().environment())
                .containsAllEntriesOf(expected);
    }

    @Test
    void curlyQuotesAroundAValueAreQuotesAndElsewhereText() {
        assertThat(header("-v A=\u2018x y\u2019,B=it\u2019s").accepted().environment())
                .containsAllEntriesOf(Map.of("A", "x y", "B", "it\u2019s"));
        assertThat(qsub("-v", "A=\u2018x", "y\u2019", "-v", "B=say \u201chi\u201d")
                        .accepted()
                        .environment())
                .containsAllEntriesOf(Map.of("A", "x y", "B", "say \u201chi\u201d"));
    }

    @Test
    void listsAddUpAndBeatTheWholeEnvironment() {
        QsubRun run = header("-v A=1,C=script / -v B=2 / -V", "-v", "C=3").exporting("A", "exported");

        assertThat(run.accepted().environment()).containsAllEntriesOf(Map.of("A", "1", "B", "2", "C", "3"));
    }

    @Test
    void theWholeEnvironmentArrivesUnchangedButForTheCallingJobsOwn() {
        String function = "() {  echo \"a,b\" '\\n'\n}";
        QsubRun run = qsub("-V")
                .exporting("BASH_FUNC_f%%", function)
                .exporting("PBS_ARRAY_INDEX", "3")
                .exporting("PBS_O_WORKDIR", "/elsewhere");

        assertThat(run.accepted().environment())
                .containsEntry("BASH_FUNC_f%%", function)
                .containsEntry("PBS_O_WORKDIR", "/home/alice")
                .doesNotContainKey("PBS_ARRAY_INDEX");
    }

    @Test
    void anEnvironmentOverTheLimitIsRefusedNamingItsLargestVariable() {
        assertThat(qsub("-V")
                        .exporting("HUGE", "x".repeat(Limits.ENVIRONMENT_BYTES))
                        .refused(3))
                .contains("1 MB", "HUGE");
    }
}
