package org.millrace.model.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JobRefTest {
    @ParameterizedTest
    @ValueSource(strings = {"7", "7.head", " 7.head\n", "7[]", "7[].head@head", "7@"})
    void manyFormsNameOneJob(String typed) {
        assertThat(JobRef.parse(typed, "head"::equals)).isEqualTo(new JobRef(7, null));
    }

    @Test
    void aJobOfAnotherServerIsUnknown() {
        assertThatThrownBy(() -> JobRef.parse("7.other", "head"::equals)).hasMessage("Unknown Job Id");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "not/a/job", "7[", "7[,]", "7[5-1]", "9999999999999999999"})
    void refusesWhatIsNoId(String typed) {
        assertThat(JobRef.isWellFormed(typed)).isFalse();
        assertThatThrownBy(() -> JobRef.parse(typed, "head"::equals)).hasMessageContaining("illegally formed");
    }

    @Provide
    Arbitrary<String> jumbles() {
        return Arbitraries.of("7", "7", "999999999", "[", "]", "[2-5]", "-", ",", ".head", "@", " ")
                .list()
                .ofMaxSize(4)
                .map(pieces -> String.join("", pieces));
    }

    @Property(seed = "42", tries = 2000)
    void aWellFormedIdIsReadBack(@ForAll("jumbles") String typed) {
        if (JobRef.isWellFormed(typed)) {
            JobRef job = JobRef.parse(typed, server -> true);

            assertThat(JobRef.parse(job.toString(), server -> false)).isEqualTo(job);
        }
    }
}
