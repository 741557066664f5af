package org.millrace.server.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FloodGateTest {
    private static final long PERIOD = FloodGate.PERIOD.toNanos();

    private final FloodGate gate = new FloodGate();

    private void arriveAtOnce(int writes, long nowNanos) {
        for (int write = 0; write < writes; write++) {
            assertThat(gate.arrive(nowNanos)).isFalse();
        }
    }

    @Test
    void aSteadyTrickleIsNoFlood() {
        for (int period = -2; period < 3; period++) {
            arriveAtOnce(FloodGate.FLOOD - 1, period * PERIOD);
        }
    }

    @Test
    void aFloodLastsThroughTheNextPeriodOnly() {
        arriveAtOnce(FloodGate.FLOOD - 1, 0);

        assertThat(gate.arrive(10)).isTrue();
        assertThat(gate.arrive(PERIOD + 20)).isTrue();
        assertThat(gate.arrive(2 * PERIOD)).isFalse();
    }
}
