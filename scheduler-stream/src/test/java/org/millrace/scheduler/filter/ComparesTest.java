package org.millrace.scheduler.filter;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.model.request.Operator;
import org.millrace.model.resource.ValueType;
import org.millrace.scheduler.Samples;
import org.millrace.schemas.node.Node;

class ComparesTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            LONG         | 10      | 9       | != > >=
            LONG         | -1      | -1      | == <= >=
            LONG         | ''      | 0       | ''
            LONG         | old     | 0       | ''
            FLOAT        | 2.0001  | 2.0002  | != < <=
            SIZE         | 1gb     | 1024mb  | == <= >=
            SIZE         | 900mb   | 1gb     | != < <=
            STRING       | v9      | v10     | != < <=
            STRING       | ver_12  | ver_045 | != < <=
            STRING       | v09     | v9      | != <= >=
            STRING       | v0      | v00.1   | != < <=
            STRING       | 1.10    | 1.9.9   | != > >=
            STRING       | Z       | a       | != < <=
            STRING       | a1      | a-      | != > >=
            STRING       | 100000000000000000000 | 99999999999999999999 | != > >=
            STRING       | abc     | abc     | == <= >=
            STRING       | ''      | abc     | ''
            BOOLEAN      | ''      | False   | ==
            BOOLEAN      | ''      | True    | !=
            BOOLEAN      | True    | True    | ==
            STRING_ARRAY | a,b     | b       | ==
            STRING_ARRAY | a,b     | c       | !=
            STRING_ARRAY | ''      | c       | ''
            """)
    void theVnodesValueStandsOnTheLeft(ValueType type, String offered, String given, String holding) {
        Node vnode = Samples.node("n1", offered.isEmpty() ? "" : "resources_available.x=" + offered);
        boolean hasOrder = type != ValueType.BOOLEAN && type != ValueType.STRING_ARRAY;

        assertThat(Stream.of(Operator.values())
                        .filter(operator -> operator != Operator.ASKS && (hasOrder || !operator.orders()))
                        .filter(operator -> new Compares("x", type, operator, given).accepts(vnode))
                        .map(Operator::symbol)
                        .collect(Collectors.joining(" ")))
                .isEqualTo(holding);
    }
}
