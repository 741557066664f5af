package org.millrace.server.mail;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.schemas.mail.Letter;

class SendmailTest {
    private static final Letter LETTER =
            new Letter(List.of("ada@head", "bob"), "PBS JOB 7.head", List.of("Begun execution"));

    @TempDir
    Path folder;

    private Sendmail fake(String script, Duration patience) throws IOException {
        Path program = Files.writeString(folder.resolve("sendmail"), "#!/bin/sh\n" + script + "\n");
        Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwx------"));
        return new Sendmail(program.toString(), "adm", patience);
    }

    @Test
    void theMailerGetsTheSenderAndEachAddressAsAWord() throws Exception {
        Sendmail sendmail = fake("printf '%s|' \"$@\" >\"$0.words\"; cat >\"$0.input\"", Duration.ofMinutes(1));

        assertThat(sendmail.send(LETTER)).isEqualTo(Sendmail.Outcome.SENT);
        assertThat(folder.resolve("sendmail.words")).hasContent("-f|adm|ada@head|bob|");
        assertThat(Files.readString(folder.resolve("sendmail.input")))
                .startsWith("From: adm\nTo: ada@head,\n bob\nSubject: PBS JOB 7.head\n")
                .endsWith("\n\nBegun execution\n");
    }

    @ParameterizedTest
    @CsvSource({"exit 75, 60000, PUT_OFF", "exit 67, 60000, FAILED", "sleep 600, 50, FAILED"})
    void onlyALetterThatSurelyDidNotGoIsTriedAgain(String script, long millis, Sendmail.Outcome outcome)
            throws Exception {
        assertThat(fake(script, Duration.ofMillis(millis)).send(LETTER)).isEqualTo(outcome);
    }

    @Test
    void noTextEndsTheMessageOrMakesALineTooLong() {
        Letter letter =
                new Letter(LETTER.to(), LETTER.subject(), List.of("a\r\n.\r\nBcc: x", ".", "é".repeat(720) + "."));

        String body =
                new Sendmail("/none", "adm", Duration.ZERO).message(letter).split("\n\n", 2)[1];

        assertThat(body.lines())
                .startsWith("a  .  Bcc: x")
                .doesNotContain(".")
                .allMatch(line -> line.getBytes(UTF_8).length < 998);
    }
}
