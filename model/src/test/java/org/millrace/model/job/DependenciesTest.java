package org.millrace.model.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.model.error.PbsException;
import org.millrace.model.job.Dependencies.Entry;

class DependenciesTest {
    @Test
    void givesAnEntryForEachJob() {
        Dependencies read = Dependencies.parse("afterok:7.head:8[],on:2,beforeany:9[3]", "head"::equals);

        assertThat(read.entries())
                .containsExactly(
                        new Entry(Dependencies.Type.AFTEROK, new JobRef(7, null), false),
                        new Entry(Dependencies.Type.AFTEROK, new JobRef(8, null), true),
                        new Entry(Dependencies.Type.BEFOREANY, new JobRef(9, "3"), true));
        assertThat(read.at("head")).isEqualTo("afterok:7.head@head:8[].head@head,beforeany:9[3].head@head,on:2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            afterokarray:7[] | afterok:7[]
            afteranyarray:7[], afternotokarray:8[] | afterany:7[],afternotok:8[]
            afterstartarray:7[],beforeokarray:8[] | after:7[],beforeok:8[]
            afterok:1,runone:2,afterok:3:1 | afterok:1:3,runone:2
            after:7.head\\:15001 | after:7
            """)
    void hasOneStoredForm(String typed, String stored) {
        assertThat(Dependencies.parse(typed)).hasToString(stored);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            after_ok:7 | did you mean afterok?
            afterok | needs a job
            afterok: | not a job id
            afterok:7,8 | TYPE:JOB:JOB
            on:0 | number of jobs
            """)
    void refusesWithAdvice(String typed, String advice) {
        assertThat(catchThrowableOfType(PbsException.class, () -> Dependencies.parse(typed))
                        .advice())
                .contains(advice);
    }

    @Test
    void aJobOfAnotherServerIsUnknown() {
        assertThatThrownBy(() -> Dependencies.parse("afterok:7.other", "head"::equals))
                .hasMessage("Unknown Job Id 7.other");
    }

    @Test
    void aLongListIsRead() {
        assertThat(Dependencies.parse("afterok" + ":7".repeat(50_000)).entries())
                .hasSize(1);
    }

    @Provide
    Arbitrary<String> jumbles() {
        return Arbitraries.of(
                        "afterok:1", "before:2[]", "runone:3", "on:4", ":5", ",", ",", ":", "[1,2]", ".head", "\\")
                .list()
                .ofMaxSize(5)
                .map(pieces -> String.join("", pieces));
    }

    @Property(seed = "43", tries = 3000)
    void isRefusedOrReadBack(@ForAll("jumbles") String typed) {
        Dependencies read;
        try {
            read = Dependencies.parse(typed);
        } catch (PbsException refusal) {
            assertThat(refusal.advice()).isNotEmpty();
            return;
        }
        assertThat(Dependencies.parse(read.toString())).isEqualTo(read);
        assertThat(Dependencies.parse(read.at("head"), "head"::equals)).isEqualTo(read);
    }
}
