package org.millrace.tools.pbs.qmgr;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.millrace.model.config.Setting.Operation.ADD;
import static org.millrace.model.config.Setting.Operation.REMOVE;

import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Verb;
import org.millrace.tools.pbs.FakeCaller;
import org.millrace.tools.pbs.status.FakeCluster;

class DirectiveParserTest {
    private static final String CLEAN = """
            # Limits
            set queue short comment = "nine to five", acl_users -= bob
            set server default_qsub_arguments = '-j oe'
            """;

    @Test
    void readsAbbreviationsNamesAndOperators() {
        assertThat(parse("s q a,b@head priority+=5, acl_users-=bob; U S comment,managers;p s;l n n1[0] state"))
                .containsExactly(
                        new Directive.Change(
                                Verb.SET,
                                Kind.QUEUE,
                                List.of("a", "b@head"),
                                List.of(new Setting("priority", ADD, "5"), new Setting("acl_users", REMOVE, "bob"))),
                        new Directive.Change(
                                Verb.SET,
                                Kind.SERVER,
                                List.of(),
                                List.of(Setting.unset("comment"), Setting.unset("managers"))),
                        new Directive.Show(true, Kind.SERVER, List.of(), List.of()),
                        new Directive.Show(false, Kind.NODE, List.of("n1[0]"), List.of("state")));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "\"a; b # c, d\"|a; b # c, d",
                "'say \"hi\"'|say \"hi\"",
                "it's # a remark|it's",
                "a@h, b@h|a@h,b@h",
                "[u:a = 1], [u:b=2]|[u:a = 1],[u:b=2]",
                "\"“9–5”\"|“9–5”",
                "1:ncpus=2|1:ncpus=2"
            })
    void readsValues(String typed, String value) {
        assertThat(parse("set server comment = " + typed)).containsExactly(comment(value));
    }

    @Test
    void aBackslashContinuesADirectiveButNotAComment() {
        assertThat(parse("# C:\\\nset server \\  \n comment = \"a \\\nb\" # x \\\nquit"))
                .containsExactly(comment("a b"), new Directive.Quit());
    }

    @Test
    void savedOnWindowsOrPastedReadsAsClean() {
        String pasted = """
                \uFEFF# Limits\r
                Qmgr: set\u00A0queue short comment = “nine\u00A0to five”, acl_users –= bob\u200B\r
                set server default_qsub_arguments = ‘–j oe’\u00A0\r
                """;

        assertThat(parse(pasted)).hasSize(2).isEqualTo(parse(CLEAN));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "set server comment = two words",
                "set server comment =",
                "set server comment = \"open",
                "set queue a acl_users = bob, enabled",
                "set queue a",
                "create queue",
                "create queue \"\"",
                "delete queue",
                "create queue queue_type=e",
                "unset server comment = x",
                "set server comment == x",
                "delete server head",
                "import hook h text/plain default f",
                "import hook h application/x-python default",
                "set s comment=\uFFFD"
            })
    void refusesMalformedDirectives(String line) {
        assertThatThrownBy(() -> parse(line)).isInstanceOf(BadDirective.class).hasMessage("Syntax error");
    }

    @Property(seed = "20261225", tries = 500)
    void aPrintedValueReadsBackUnchanged(@ForAll("pieces") List<String> pieces) {
        String value = String.join("", pieces).replaceAll("[\r\n]", "");

        assertThat(parse("set server comment = " + Dump.quoted(value))).containsExactly(comment(value));
    }

    @Property(seed = "20261225", tries = 1000)
    void anyInputEndsWithoutACrash(@ForAll("pieces") List<String> pieces, @ForAll boolean spaced) {
        FakeCaller caller = new FakeCaller();
        caller.input = String.join(spaced ? " " : "", pieces).getBytes(UTF_8);

        FakeCluster.Result result =
                new FakeCluster().with(ObjectKind.QUEUE, "q").run("qmgr", caller);

        assertThat(result.status() == 0).isEqualTo(result.err().isEmpty());
    }

    @Provide
    Arbitrary<List<String>> pieces() {
        return Arbitraries.of(
                        "set server ",
                        "\nlist ",
                        "\nprint ",
                        "\nactive ",
                        "\ncreate queue ",
                        "\nunset ",
                        "help ",
                        "\nimport hook h application/x-config base64 -",
                        "queue ",
                        "q",
                        "comment",
                        "max_run.",
                        "=",
                        "+=",
                        "-=",
                        "\"",
                        "'",
                        "“",
                        "’",
                        "–",
                        "\\",
                        "\n",
                        "\r",
                        "\t",
                        " ",
                        ",",
                        ";",
                        "#",
                        "[",
                        "]",
                        "@",
                        "é",
                        "😀")
                .list()
                .ofMaxSize(16);
    }

    private static Directive comment(String value) {
        return new Directive.Change(Verb.SET, Kind.SERVER, List.of(), List.of(Setting.set("comment", value)));
    }

    private static List<Directive> parse(String text) {
        Cursor cursor = new Cursor(InputLines.of(text));
        List<Directive> directives = new ArrayList<>();
        while (cursor.toNextDirective()) {
            directives.add(new DirectiveParser(cursor).parse());
        }
        return directives;
    }
}
