package org.millrace.tools.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.millrace.tools.pbs.Feed;
import org.millrace.tools.pbs.RawTerminal;

/** A caller at the other end of a relay. */
final class HostedCaller extends DescribedCaller {
    /** Unwinds a command that must start again in the caller's own process. */
    static final class NeedsTerminal extends RuntimeException {
        private static final long serialVersionUID = 1;

        NeedsTerminal() {
            super(null, null, false, false);
        }
    }

    private final RelayLink link;
    private final String callId;
    private final PrintWriter out;
    private final PrintWriter err;

    HostedCaller(Hello hello, RelayLink link) {
        super(hello);
        this.callId = hello.invocationId();
        this.link = link;
        this.out = new PrintWriter(new FramedStream(link, Frame.OUTPUT), false, UTF_8);
        this.err = new PrintWriter(new FramedStream(link, Frame.ERROR_OUTPUT), false, UTF_8);
    }

    @Override
    public byte[] readFile(String path, int limit) throws IOException {
        return link.ask(Frame.READ, (limit + "\0" + field(path)).getBytes(UTF_8), limit);
    }

    @Override
    public byte[] readInput(int limit) throws IOException {
        return link.ask(Frame.READ, (limit + "\0").getBytes(UTF_8), limit);
    }

    @Override
    public void writeFile(String path, byte[] content) throws IOException {
        ByteArrayOutputStream request = new ByteArrayOutputStream();
        request.writeBytes(field(path).getBytes(UTF_8));
        request.writeBytes(content);
        link.ask(Frame.WRITE, request.toByteArray(), 0);
    }

    @Override
    public void deleteIfInterrupted(String job) {
        link.send(Frame.OWNS_JOB, job.getBytes(UTF_8));
    }

    @Override
    public PrintWriter out() {
        return out;
    }

    @Override
    public PrintWriter err() {
        return err;
    }

    @Override
    public Prompt prompt(Function<String, List<String>> completions) {
        throw new NeedsTerminal();
    }

    @Override
    public RawTerminal rawTerminal() {
        throw new NeedsTerminal();
    }

    @Override
    public Feed feed() {
        return new RelayFeed(callId, link);
    }

    @Override
    public boolean isPresent() {
        link.send(Frame.PROBE);
        return !link.hasEnded();
    }

    private static String field(String path) throws IOException {
        if (path.indexOf('\0') >= 0) {
            throw new IOException("Invalid argument");
        }
        return path + "\0";
    }

    private static final class FramedStream extends OutputStream {
        private final RelayLink link;
        private final char type;
        private boolean unflushed;

        FramedStream(RelayLink link, char type) {
            this.link = link;
            this.type = type;
        }

        @Override
        public void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            link.queue(type, Arrays.copyOfRange(bytes, offset, offset + length));
            unflushed = true;
        }

        @Override
        public void flush() {
            if (unflushed) {
                link.send(Frame.FLUSH);
                unflushed = false;
            }
        }
    }
}
