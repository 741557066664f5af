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
import org.millrace.model.error.PbsException;
import org.millrace.model.job.StagedFiles.Entry;

class StagedFilesTest {
    @Test
    void givesAnEntryForEachFile() {
        assertThat(StagedFiles.parse("stagein", "a b@head:/x:y@z, c\\,d@n1.site:e")
                        .entries())
                .containsExactly(new Entry("a b", "head", "/x:y@z"), new Entry("c,d", "n1.site", "e"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "nonsense", "a@head", "@head:b", "a@:b", "a@head:", "a@-oProxy:b", "a@head:b,"})
    void refusesWhatLacksAPart(String typed) {
        assertThatThrownBy(() -> StagedFiles.parse("stageout", typed))
                .hasMessage("Illegal attribute or resource value stageout");
    }

    @Provide
    Arbitrary<String> jumbles() {
        return Arbitraries.of("a@h:b", "a@h:b", "x", ",", "\\", " ", "@", ":")
                .list()
                .ofMaxSize(6)
                .map(pieces -> String.join("", pieces));
    }

    @Property(seed = "44", tries = 3000)
    void isRefusedOrReadBack(@ForAll("jumbles") String typed) {
        StagedFiles read;
        try {
            read = StagedFiles.parse("stagein", typed);
        } catch (PbsException refusal) {
            assertThat(refusal.advice()).contains("LOCAL@HOST:REMOTE");
            return;
        }
        assertThat(StagedFiles.parse("stagein", read.toString())).isEqualTo(read);
    }
}
