package org.millrace.tools.host;

import java.io.IOError;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jline.terminal.Attributes;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.utils.Signals;
import org.millrace.model.error.PbsError;
import org.millrace.tools.pbs.RawTerminal;

/** This process's terminal. JLine only sets its modes: bytes pass by it, so that nothing decodes them. */
final class OwnTerminal implements RawTerminal {
    private static final int KEYS_AT_ONCE = 4096;

    private final Terminal terminal;
    private final Attributes usual;
    private final String session = UUID.randomUUID().toString();
    private final BlockingQueue<Optional<byte[]>> typed = new ArrayBlockingQueue<>(16);

    private OwnTerminal(Terminal terminal) {
        this.terminal = terminal;
        this.usual = terminal.getAttributes();
    }

    static OwnTerminal open() {
        try {
            // JLine's own handling of signals would end the process without its shutdown hooks.
            return new OwnTerminal(TerminalBuilder.builder()
                    .system(true)
                    .dumb(false)
                    .type("xterm")
                    .nativeSignals(false)
                    .graphemeCluster(false)
                    .build());
        } catch (IOException | IllegalStateException failure) {
            throw PbsError.NOT_SUPPORTED
                    .exception()
                    .advising("standard input and output must be a terminal for interactive job submission");
        }
    }

    @Override
    public void takeOver() {
        Attributes raw = new Attributes(usual);
        raw.setLocalFlags(EnumSet.noneOf(Attributes.LocalFlag.class));
        raw.setInputFlags(EnumSet.noneOf(Attributes.InputFlag.class));
        raw.setOutputFlag(Attributes.OutputFlag.OPOST, false);
        raw.setControlChar(Attributes.ControlChar.VMIN, 1);
        raw.setControlChar(Attributes.ControlChar.VTIME, 0);
        atExit(this::restore);
        terminal.setAttributes(raw);
        var unused = Signals.register("WINCH", () -> typed.offer(Optional.of(new byte[0])));
        Thread reader = new Thread(this::readAllKeys, "keys");
        reader.setDaemon(true);
        reader.start();
    }

    private void readAllKeys() {
        try {
            Optional<byte[]> keys;
            do {
                keys = readSome();
                typed.put(keys);
            } while (keys.isPresent());
        } catch (InterruptedException ending) {
            Thread.currentThread().interrupt();
        }
    }

    private static Optional<byte[]> readSome() {
        try {
            byte[] keys = new byte[KEYS_AT_ONCE];
            int count = System.in.read(keys);
            return count < 0 ? Optional.empty() : Optional.of(Arrays.copyOf(keys, count));
        } catch (IOException hungUp) {
            return Optional.empty();
        }
    }

    @Override
    public void restore() {
        try {
            terminal.setAttributes(usual);
        } catch (IOError | IllegalStateException gone) {
            // A terminal that has hung up, or that JLine's own hook has closed, has nothing left to restore.
            return;
        }
    }

    @Override
    public RawTerminal.Size size() {
        var size = terminal.getSize();
        return new RawTerminal.Size(size.getRows(), size.getColumns());
    }

    @Override
    public Optional<byte[]> readKeys(Duration longestWait) {
        try {
            return Objects.requireNonNullElse(
                    typed.poll(longestWait.toMillis(), TimeUnit.MILLISECONDS), Optional.of(new byte[0]));
        } catch (InterruptedException ending) {
            Thread.currentThread().interrupt();
            return Optional.empty();
        }
    }

    @Override
    public String session() {
        return session;
    }

    @Override
    public void show(byte[] output) {
        System.out.write(output, 0, output.length);
        System.out.flush();
    }

    @Override
    public void atExit(Runnable lastStep) {
        Runtime.getRuntime().addShutdownHook(new Thread(lastStep));
    }
}
