package org.millrace.model.formula;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.model.error.PbsException;
import org.millrace.model.resource.ResourceCatalog;

class FormulaTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ncpus + 10 * 2         | 24
            10 - 3 - 2             | 5
            -2 ** 2                | -4
            2 ** 3 ** 2            | 512
            -7 // 2 + -7 % 3       | -2
            (ncpus > 2) * .5e1     | 5
            max(1, ncpus, 3) / 8   | 0.5
            1 / 0 if 0 else sqrt(ncpus) | 2
            5 + 1 / (ncpus - 4)    | 0
            5 + 1 / (1 / 0)        | 0
            5 + log(0)             | 0
            9 ** 9 ** 9            | 0
            """)
    void followsPythonAndIsZeroWhereItHasNoValue(String text, double value) {
        assertThat(Formula.parse(text).valueFor(name -> 4)).isEqualTo(value);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ncpus +          | 15123 | character 8
            (ncpus           | 15123 | expected ) at character 7
            ncpus mem        | 15123 | character 7
            ncpus.real       | 15123 | character 6
            pow(1)           | 15123 | number of arguments
            ncpus + nonesuch | 15124 | nonesuch, at character 9
            open(1)          | 15124 | open, at character 1
            2 * arch         | 15125 | arch, at character 5
            """)
    void aFaultIsRefusedWithItsPosition(String text, int code, String advice) {
        assertThatThrownBy(() -> Formula.parse(text).requireKnown(Keywords.ALL, ResourceCatalog.BUILT_IN))
                .isInstanceOfSatisfying(PbsException.class, refusal -> {
                    assertThat(refusal.error().code()).isEqualTo(code);
                    assertThat(refusal.advice()).contains(advice);
                });
    }

    @Test
    void lengthAndDepthAreBounded() {
        assertThat(Formula.parse("1+".repeat(1000) + "1").valueFor(name -> 0)).isEqualTo(1001);
        assertThat(List.of("1+".repeat(2000) + "1", "(".repeat(60) + "1" + ")".repeat(60), "-".repeat(60) + "1"))
                .allSatisfy(
                        text -> assertThatThrownBy(() -> Formula.parse(text)).hasMessage("Invalid Formula Format"));
    }
}
