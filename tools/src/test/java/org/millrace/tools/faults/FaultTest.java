package org.millrace.tools.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.millrace.tools.faults.site.Site;

class FaultTest {
    private static final Set<Site.Role> ROLES = EnumSet.allOf(Site.Role.class);
    private static final Set<Fault.Kind> ALL = EnumSet.allOf(Fault.Kind.class);

    @Test
    void theSeedDecidesTheSchedule() {
        assertThat(Fault.schedule(1, 50, ROLES, ALL))
                .hasSize(50)
                .isEqualTo(Fault.schedule(1, 50, ROLES, ALL))
                .isNotEqualTo(Fault.schedule(2, 50, ROLES, ALL));
    }

    @Test
    void twentyFiveFaultsBringEveryKindToEveryRoleThatCanHaveIt() {
        assertThat(Fault.schedule(7, 25, ROLES, ALL).stream()
                        .map(fault -> fault.role() + " " + fault.kind())
                        .distinct())
                .hasSize(16)
                .doesNotContain("AGENT CUT_FROM_BROKERS", "BROKER WIPE");
    }
}
