package org.millrace.server.mail;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.millrace.model.config.ConfigObject;
import org.millrace.schemas.mail.Letter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands letters to a program that is called as sendmail is: {@code MAILER -f SENDER ADDRESS...}. */
record Sendmail(String program, String sender, Duration patience) {
    private static final Logger LOG = LoggerFactory.getLogger(Sendmail.class);

    /** EX_TEMPFAIL, from sysexits.h. */
    private static final int TRY_LATER = 75;

    /** In characters of up to four bytes, since mail allows a line 998 bytes. */
    private static final Pattern PIECE_OF_LINE = Pattern.compile(".{1,240}");

    private static final int MOST_OUTPUT_BYTES = 1000;

    enum Outcome {
        SENT,
        /** The mailer surely does not have it. */
        PUT_OFF,
        /** It was refused for good, or may have been sent. */
        FAILED
    }

    static Sendmail of(ConfigObject server) {
        return new Sendmail(
                server.text("mailer").orElseThrow(), server.text("mail_from").orElseThrow(), Duration.ofMinutes(1));
    }

    boolean isTurnedOff() {
        return program.equals("none");
    }

    boolean isInstalled() {
        File file = new File(program);
        return file.isFile() && file.canExecute();
    }

    Outcome send(Letter letter) throws InterruptedException {
        List<String> command = new ArrayList<>(List.of(program, "-f", sender));
        command.addAll(letter.to());
        Process mailer;
        try {
            mailer = new ProcessBuilder(command).redirectErrorStream(true).start();
        } catch (IOException failure) {
            LOG.warn("Mail for {} is put off: {}", letter.subject(), failure.getMessage());
            return Outcome.PUT_OFF;
        }
        // A letter is smaller than a pipe's buffer, so this does not block.
        try (OutputStream input = mailer.getOutputStream()) {
            input.write(message(letter).getBytes(UTF_8));
        } catch (IOException unread) {
            LOG.debug("{} did not read its input", program, unread);
        }
        return awaitOutcome(mailer, letter);
    }

    private Outcome awaitOutcome(Process mailer, Letter letter) throws InterruptedException {
        if (!mailer.waitFor(patience.toMillis(), TimeUnit.MILLISECONDS)) {
            mailer.descendants().forEach(ProcessHandle::destroyForcibly);
            mailer.destroyForcibly();
            LOG.warn(
                    "Mail for {} may be lost: {} was stopped after {} s",
                    letter.subject(),
                    program,
                    patience.toSeconds());
            return Outcome.FAILED;
        }
        int status = mailer.exitValue();
        if (status == 0) {
            return Outcome.SENT;
        }
        LOG.warn(
                "Mail for {} is {}: {} exited with {}: {}",
                letter.subject(),
                status == TRY_LATER ? "put off" : "not sent",
                program,
                status,
                outputOf(mailer));
        return status == TRY_LATER ? Outcome.PUT_OFF : Outcome.FAILED;
    }

    private static String outputOf(Process ended) {
        try (InputStream output = ended.getInputStream()) {
            return printable(new String(output.readNBytes(Math.min(output.available(), MOST_OUTPUT_BYTES)), UTF_8))
                    .strip();
        } catch (IOException failure) {
            return "";
        }
    }

    String message(Letter letter) {
        StringBuilder message =
                new StringBuilder("""
                From: %s
                To: %s
                Subject: %s
                Auto-Submitted: auto-generated
                MIME-Version: 1.0
                Content-Type: text/plain; charset=UTF-8
                Content-Transfer-Encoding: 8bit

                """.formatted(sender, String.join(",\n ", letter.to()), letter.subject()));
        letter.lines().stream()
                .flatMap(line -> PIECE_OF_LINE.matcher(printable(line)).results())
                // For sendmail, a lone dot ends the message.
                .map(piece -> piece.group().equals(".") ? " ." : piece.group())
                .forEach(piece -> message.append(piece).append('\n'));
        return message.toString();
    }

    private static String printable(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " ");
    }
}
