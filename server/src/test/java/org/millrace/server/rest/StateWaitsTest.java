package org.millrace.server.rest;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StateWaitsTest {
    @ParameterizedTest
    @CsvSource({
        "R,Q,false",
        "R,R,true",
        "R,B,true",
        "R,E,true",
        "R,F,true",
        "Q,H,false",
        "Q,R,true",
        "F,E,false",
        "F,X,true",
        "HF,R,false",
        "H,F,true"
    })
    void aWaitEndsInItsStatesOrPastThem(String wanted, String state, boolean ends) {
        assertThat(StateWaits.reached(wanted).test(state)).isEqualTo(ends);
    }
}
