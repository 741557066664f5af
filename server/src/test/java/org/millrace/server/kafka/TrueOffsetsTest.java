package org.millrace.server.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TrueOffsetsTest {
    private static final List<String> BROKERS = List.of("a", "b", "c");

    @Test
    void aBrokerWhoseMetadataStandsStillIsLeftOut() {
        assertThat(TrueOffsets.keepingUp(BROKERS, asked -> Map.of("a", 9L, "b", 7L, "c", 9L)))
                .containsExactly("a", "c");
    }

    @Test
    void aBrokerThatDoesNotAnswerIsLeftOut() {
        assertThat(TrueOffsets.keepingUp(BROKERS, asked -> Map.of("a", 9L, "b", 9L)))
                .containsExactly("a", "b");
    }

    @Test
    void aBrokerThatIsAMomentBehindIsAskedAgainAndNeedNotCatchAMovingTarget() {
        Iterator<Map<String, Long>> answers = List.of(Map.of("a", 9L, "b", 8L, "c", 8L), Map.of("b", 9L, "c", 10L))
                .iterator();
        assertThat(TrueOffsets.keepingUp(BROKERS, asked -> answers.next())).isEqualTo(BROKERS);
    }
}
