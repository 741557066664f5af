package org.millrace.tools.pbs.submit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.tools.pbs.submit.QsubRun.header;
import static org.millrace.tools.pbs.submit.QsubRun.qsub;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.LongRange;
import org.millrace.tools.pbs.submit.text.ShellWords;
import org.millrace.tools.pbs.submit.text.StartTime;
import org.millrace.tools.pbs.submit.text.Word;

class QsubPropertiesTest {
    private static final List<String> PIECES = List.of(
            "-l",
            "-v",
            "-W",
            "-N",
            "-J",
            "-o",
            "-a",
            "-F",
            "-d",
            "-h",
            "-",
            "--",
            "\u2013",
            " ",
            " ",
            "\u00a0",
            "=",
            ",",
            ":",
            "+",
            "%",
            "'",
            "\"",
            "\\",
            "#",
            "$",
            "${",
            "\u201c",
            "\u201d",
            "\n#PBS ",
            "\r",
            "select",
            "nodes",
            "ncpus",
            "depend",
            "afterok",
            "stagein",
            "Resource_List.mem",
            "wd",
            "@",
            "1",
            "99999999999",
            "a",
            "/",
            "\ud83d\ude00");

    @Provide
    Arbitrary<String> jumbles() {
        return Arbitraries.of(PIECES).list().ofMaxSize(12).map(pieces -> String.join("", pieces));
    }

    @Property(seed = "11", tries = 1500)
    void anyDirectiveGivesAJobOrAMessage(@ForAll("jumbles") String directive) {
        assertJobOrMessage(header(directive));
    }

    @Property(seed = "12", tries = 1500)
    void anyCommandLineGivesAJobOrAMessage(@ForAll("jumbles") String line) {
        assertJobOrMessage(qsub(line.split(" ", -1)));
    }

    @Property(seed = "13", tries = 1500)
    void anyValueGivesAJobOrAMessage(@ForAll("letters") String option, @ForAll("jumbles") String value) {
        assertJobOrMessage(qsub(option, value));
    }

    @Provide
    Arbitrary<String> letters() {
        return Arbitraries.of("-l", "-W", "-v", "-N", "-J", "-o", "-d", "-F", "-a", "-S", "-q");
    }

    @Property(seed = "14", tries = 300)
    void anyBinaryPayloadIsKept(@ForAll byte[] payload) {
        byte[] start = "#PBS -N a\nexit\n\0".getBytes(UTF_8);
        byte[] script = Arrays.copyOf(start, start.length + payload.length);
        System.arraycopy(payload, 0, script, start.length, payload.length);

        assertThat(qsub().script(script).accepted().script()).isEqualTo(script);
    }

    @Property(seed = "15", tries = 300)
    void quotedWordsAreReadBack(@ForAll List<String> words) {
        String quoted = words.stream()
                .map(word -> "'" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" "));

        assertThat(ShellWords.split(quoted)).extracting(Word::text).isEqualTo(words);
    }

    @Property(seed = "16", tries = 500)
    void anInheritedValueIsNeverTouched(@ForAll("jumbles") String value) {
        assertThat(qsub("-v", "A").exporting("A", value).accepted().environment())
                .containsEntry("A", value);
    }

    @Property(seed = "17", tries = 200)
    void aPrintedTimeIsReadBack(@ForAll @LongRange(max = 200_000_000_000L) long seconds) {
        Instant time = Instant.ofEpochSecond(seconds);
        String text = DateTimeFormatter.ofPattern("uuuuMMddHHmm.ss").format(time.atZone(ZoneOffset.UTC));

        assertThat(StartTime.parse(text, Instant.EPOCH.atZone(ZoneOffset.UTC))).contains(time);
    }

    @Example
    void longRunsOfAnyPieceNeitherHangNorOverflowTheStack() {
        for (String option : List.of("-l select=", "-v A=", "-W depend=", "-o ")) {
            for (String piece : PIECES) {
                assertJobOrMessage(header(option + piece.repeat(20_000)));
            }
        }
    }

    private static void assertJobOrMessage(QsubRun run) {
        if (run.run() == 0) {
            assertThat(run.cluster.submissions).hasSize(1);
            assertThat(run.caller.stderr()).isEmpty();
        } else {
            assertThat(run.cluster.submissions).isEmpty();
            assertThat(run.caller.stderr()).startsWith("qsub: ");
        }
    }
}
