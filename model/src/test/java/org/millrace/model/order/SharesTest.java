package org.millrace.model.order;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;
import org.millrace.model.error.PbsException;
import org.millrace.model.resource.ValueType;

class SharesTest {
    private static final ShareTree TREE =
            new ShareTree(List.of("physics:root:60", "art:root:30", "ann:physics:1", "bob:physics:2", "cy:art:1"), 10);

    @Test
    void sharesDivideAmongSiblingsAndUsageAddsUp() {
        Shares shares = new Shares(TREE, UsageList.parse("ann=10,bob=50,eve=15,zed=25"));

        assertThat(shares.share("bob")).isCloseTo(0.4, Offset.offset(1e-9));
        assertThat(shares.share("eve")).isEqualTo(0.05);
        assertThat(shares.usage("physics")).isEqualTo(60);
        assertThat(shares.usage("unknown")).isEqualTo(40);
        assertThat(shares.factor("physics")).isEqualTo(0.5);
        assertThat(shares.treeUsage("ann")).isCloseTo(0.1 + 0.5 / 3, Offset.offset(1e-9));
    }

    @Test
    void groupsAreComparedBeforeTheirMembers() {
        Shares shares = new Shares(TREE, UsageList.parse("bob=900,cy=100"));

        assertThat(Stream.of("bob", "ann", "cy")
                        .sorted(Comparator.comparing(name -> shares.debts(name, Map.of()), Arrays::compare)))
                .containsExactly("cy", "ann", "bob");
    }

    @Test
    void itemsThatMakeNoTreeAreRefused() {
        assertThat(List.of("ann:root", "ann:ann:1", "ann:root:1,ann:root:2", "ann:root:-1", "ann:unknown:1"))
                .allSatisfy(items -> assertThatThrownBy(() -> new ShareTree(ValueType.items(items), 0))
                        .isInstanceOf(PbsException.class));
    }
}
