package org.millrace.model.alternative;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.request.RequestDefaults;
import org.millrace.model.request.Requests;
import org.millrace.model.request.SelectChoices;
import org.millrace.model.resource.ResourceCatalog;

class ExpansionTest {
    private final Expansion expansion = new Expansion(16, ResourceCatalog.BUILT_IN);

    private List<String> selects(String resource, String text) {
        return expansion.expand(List.of(Map.of(resource, text)), Map.of()).stream()
                .map(list -> list.get("select"))
                .toList();
    }

    private PbsException refusal(String resource, String text) {
        return catchThrowableOfType(PbsException.class, () -> selects(resource, text));
    }

    @Test
    void theLeftmostChoiceVariesSlowestAndDuplicatesStay() {
        assertThat(selects("select", "(1||2)+(3||4)")).containsExactly("1+3", "1+4", "2+3", "2+4");
        assertThat(selects("select", " 1:a=1 + 2 || ( 3||(4 + 5) )+6 ||1:a=1+2"))
                .containsExactly("1:a=1+2", "3+6", "4+5+6", "1:a=1+2");
        assertThat(selects("select", "a='x||(y'||b>\"+\"")).containsExactly("a='x||(y'", "b>\"+\"");
        assertThat(selects("select", "((((((((1))))))))")).containsExactly("1");
    }

    /** The {@code @} stands where the mark must. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "1||@",
                "@||1",
                "1||@||2",
                "1@|2",
                "1||@|2",
                "(1||2@",
                "1||2@)",
                "(@)",
                "(1)@(2)",
                "(1||2)@:a=1",
                "1:@(a=1||a=2)",
                "1||a@",
                "1||a=@",
                "1||a=@>1",
                "1||a@!1",
                "1||a=1@,b=1",
                "1||a=b @c",
                "1||a=@'b",
                "1||2@x",
                "1||2:@3",
                "1||a=1&&b@=2"
            })
    void aFaultInASelectIsMarked(String marked) {
        assertMarked("select", marked);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "@",
                "@7",
                "[@]",
                "[{@}]",
                "[@1]",
                "[{'a':@null}]",
                "[{'a':1}] @[",
                "[{'select':[@'1']}]",
                "[{'a':1 @'b':2}]",
                "{'select':@'1'}",
                "[{'c':{@'gen>':1}}]",
                "[{'select':'1','count':2@}]",
                "[{'count':'x'@}]"
            })
    void aFaultInJsonIsMarked(String marked) {
        assertMarked("jsonselect", marked);
    }

    @ParameterizedTest
    @ValueSource(strings = {"@", "cput=1||@", "cput=@", "cput=1@|cput=2", "cput=1+@cput=2", "@mem=1gb"})
    void aFaultInJobWideIsMarked(String marked) {
        assertMarked("job_wide", marked);
    }

    private void assertMarked(String resource, String marked) {
        String text = marked.replace("@", "");
        PbsException refusal = refusal(resource, text);

        assertThat(refusal.error()).isEqualTo(PbsError.BAD_VALUE);
        assertThat(refusal.advice()).contains("\n  " + text + "\n  " + " ".repeat(marked.indexOf('@')) + "^");
    }

    @Test
    void onlyTheSurroundingsOfAFaultInALongTextAreShown() {
        String advice =
                refusal("select", "1+".repeat(5000) + "|" + "+1".repeat(5000)).advice();
        List<String> lines = advice.lines().toList();

        assertThat(advice).hasSizeLessThan(400);
        assertThat(lines.get(2).indexOf('^')).isEqualTo(lines.get(1).indexOf('|'));
    }

    @Test
    void hugeRequestsAreRefusedUnexpanded() {
        for (String select :
                List.of("(1||2)+".repeat(200_000) + "1", "1||".repeat(500_000) + "1", "(".repeat(1_000_000))) {
            assertThat(refusal("select", select).error()).isEqualTo(PbsError.TOO_MANY_ALTERNATIVES);
        }
        assertThat(refusal("jsonselect", "[" + "{'ncpus':1},".repeat(100_000) + "]")
                        .error())
                .isEqualTo(PbsError.TOO_MANY_ALTERNATIVES);
        PbsException tooDeep = refusal("jsonselect", "[".repeat(1_000_000));
        assertThat(tooDeep.error()).isEqualTo(PbsError.BAD_VALUE);
        assertThat(tooDeep.advice()).contains("exceeds the maximum allowed\n");
        assertThat(refusal("select", "(1||2)+".repeat(4) + "1+".repeat(100_000) + "1")
                        .error())
                .isEqualTo(PbsError.TOO_LARGE);
    }

    @Property(seed = "7", tries = 300)
    void theCountIsThatOfTheExpansion(@ForAll long seed) {
        String select = choice(new Random(seed), 2);

        assertThat(SelectChoices.expand(select))
                .hasSize((int) SelectChoices.measure(select).count());
    }

    private static String choice(Random random, int depth) {
        StringBuilder text = new StringBuilder();
        for (int left = random.nextInt(3); left >= 0; left--) {
            text.append(depth > 0 && random.nextBoolean() ? "(" + choice(random, depth - 1) + ")" : "1:gen>" + left);
            text.append(left == 0 ? "" : List.of("+", "||").get(random.nextInt(2)));
        }
        return text.toString();
    }

    @Property(seed = "8", tries = 2000)
    void noTextGivesAnythingButARequestOrARefusal(@ForAll @Size(max = 12) List<@IntRange(max = 17) Integer> picks) {
        List<String> pieces = List.of(
                "(",
                ")",
                "||",
                "+",
                ":",
                "1",
                "ncpus",
                "=",
                ">",
                "'",
                " ",
                "[",
                "]",
                "{",
                "}",
                ",",
                "'select'",
                "cput=1");
        String text = picks.stream().map(pieces::get).collect(Collectors.joining());
        for (String resource : List.of("select", "jsonselect", "job_wide")) {
            Throwable failure = catchThrowable(() -> expansion
                    .expand(List.of(Map.of(resource, text)), Map.of())
                    .forEach(list -> Requests.build(list, RequestDefaults.initial(), ResourceCatalog.BUILT_IN)));
            assertThat(failure == null || failure instanceof PbsException)
                    .as("%s=%s gave %s", resource, text, failure)
                    .isTrue();
        }
    }
}
