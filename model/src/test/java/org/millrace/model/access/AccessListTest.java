package org.millrace.model.access;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.model.resource.ValueType;

class AccessListTest {
    private static final Identity ANN = new Identity("ann", "login.example.org", List.of("staff", "physics"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                           | false
            ann                          | true
            +ann                         | true
            anne                         | false
            ann@*                        | true
            ann@LOGIN.example.org        | true
            ann@login                    | false
            ann@*.example.org            | true
            ann@*.a.very.long.example.org | false
            *@*.example.org              | true
            -bob                         | false
            +,-bob                       | true
            +,-ann                       | false
            ann,-ann                     | false
            ann,-ann@login.example.org   | false
            -ann,ann@login.example.org   | true
            ann,-*@login.example.org     | true
            """)
    void mostSpecificEntryDecidesForAUser(String entries, boolean admitted) {
        assertThat(list(entries).admitsUser(ANN)).isEqualTo(admitted);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"physics | true", "wheel | false", "physics,-staff | false", "*,-wheel | true"})
    void anyGroupLetsInUnlessAnotherKeepsOut(String entries, boolean admitted) {
        assertThat(list(entries).admitsMember(ANN)).isEqualTo(admitted);
    }

    @Test
    void hostCanBeLeftOutOfItsDomain() {
        AccessList hosts = list("*.example.org,-login.example.org");

        assertThat(hosts.admitsHost("n1.example.org")).isTrue();
        assertThat(hosts.admitsHost("login.example.org")).isFalse();
        assertThat(hosts.admitsHost("badexample.org")).isFalse();
    }

    private static AccessList list(String entries) {
        return new AccessList(ValueType.items(entries));
    }
}
