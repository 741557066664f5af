package org.millrace.scheduler.filter;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.model.resource.ValueType;
import org.millrace.scheduler.Samples;
import org.millrace.schemas.node.Node;

class HasValueTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            arch=linux      | arch  | linux         | true
            arch=linux      | arch  | Linux         | false
            ncpus=1         | arch  | linux         | false
            rack=left,top   | rack  | top           | true
            rack=left,top   | rack  | top,left      | true
            rack=left,top   | rack  | to            | false
            fast=True       | fast  | True          | true
            fast=True       | fast  | False         | false
            ncpus=1         | fast  | False         | true
            ncpus=1         | fast  | True          | false
            gen=3           | gen   | 2             | true
            gen=old         | gen   | 2             | false
            gen=3           | gen   | 4             | false
            ncpus=1         | gen   | 1             | false
            ncpus=1         | vnode | v1            | true
            ncpus=1         | vnode | big.example   | false
            ncpus=1         | host  | BIG.example   | true
            ncpus=1         | host  | big           | true
            ncpus=1         | host  | bi            | false
            ncpus=1         | host  | big.elsewhere | false
            host=alias      | host  | alias         | true
            """)
    void comparesByType(String attributes, String resource, String asked, boolean accepted) {
        ValueType type = Samples.CATALOG.find(resource).orElseThrow().type();

        assertThat(new HasValue(resource, type, asked).accepts(Samples.vnode("v1", "big.example", attributes)))
                .isEqualTo(accepted);
    }

    @Test
    void listsOnlyAFewOfTheValuesOnOffer() {
        List<Node> nodes = IntStream.range(0, 50)
                .mapToObj(number -> Samples.node("n" + number, ""))
                .toList();

        assertThat(new HasValue("host", ValueType.STRING, "x").contrast(nodes).total())
                .isEqualTo("n0,n1,n2,n3,n4,n5,n6,n7,...");
    }
}
