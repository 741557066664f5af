package org.millrace.model.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.model.config.Written.object;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.millrace.model.config.Config;
import org.millrace.model.config.ObjectKind;

class PolicySettingsTest {
    private static final Instant NOON = Instant.parse("2030-01-07T12:00:00Z");
    private static final Instant EVENING = Instant.parse("2030-01-07T18:00:00Z");

    private final Config config = new Config(List.of(
            object(ObjectKind.SERVER, "head scheduling=False backfill_depth=7"),
            object(ObjectKind.TIME_WINDOW, "nights start=19700101T180000 duration=14:00:00 rrule=FREQ=DAILY"),
            object(ObjectKind.POLICY, "night time_window=nights resources=mem backfill_depth=2"),
            object(ObjectKind.POLICY, "base resources=ncpus"),
            object(ObjectKind.SCHED, "s1 partition=P1 scheduling=True policy=night,base resources=host"),
            object(ObjectKind.SCHED, "s2 partition=P2 policy=night resources=host")));

    @Test
    void theFirstActivePolicyWithASettingDecidesIt() {
        PolicySettings day = PolicySettings.of(config, "P1", NOON);
        PolicySettings night = PolicySettings.of(config, "P1", EVENING);

        assertThat(day.activePolicies()).containsExactly("base");
        assertThat(day.list("resources")).containsExactly("ncpus");
        assertThat(night.activePolicies()).containsExactly("night", "base");
        assertThat(night.list("resources")).containsExactly("mem");
        assertThat(night.number("backfill_depth")).contains(2L);
    }

    @Test
    void theSchedAndThenTheServerFillIn() {
        PolicySettings settings = PolicySettings.of(config, "P2", NOON);

        assertThat(settings.list("resources")).containsExactly("host");
        assertThat(settings.number("backfill_depth")).contains(7L);
    }

    @Test
    void settingsAreEqualUntilTheirNextChange() {
        PolicySettings day = PolicySettings.of(config, "P1", NOON);

        assertThat(day.nextChange()).contains(EVENING);
        assertThat(PolicySettings.of(config, "P1", EVENING.minusMillis(1))).isEqualTo(day);
        assertThat(PolicySettings.of(config, "P1", EVENING)).isNotEqualTo(day);
        assertThat(PolicySettings.of(config, "pbs-default", NOON).nextChange()).isEmpty();
    }

    @Test
    void theServersSwitchIsOnlyTheDefaultScheds() {
        assertThat(PolicySettings.of(config, "pbs-default", NOON).scheduling()).isFalse();
        assertThat(PolicySettings.of(config, "P1", NOON).scheduling()).isTrue();
        assertThat(PolicySettings.of(config, "unserved", NOON).scheduling()).isFalse();
    }
}
