package org.millrace.agent.stream;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.millrace.agent.launch.Program;
import org.millrace.agent.spool.JobStream;
import org.millrace.agent.spool.RunFiles;
import org.millrace.agent.spool.Words;
import org.millrace.model.stream.StreamReply;
import org.millrace.model.stream.StreamRequest;

/** Answers users' requests for one run: its output, its tasks and its terminal. Each request has a thread, and may wait. */
public final class RunStreams implements AutoCloseable {
    public enum Stage {
        STARTING,
        RUNNING,
        /** No process is left. */
        ENDED,
        /** Nothing more will be written. */
        FINISHED;

        boolean isAfter(Stage other) {
            return compareTo(other) > 0;
        }
    }

    /** The run, as any thread may use it. */
    public interface Source {
        Stage stage();

        /** Once it has finished: why the run is not the job's whole and last, if it is not. */
        Optional<String> interruption();

        Program.Screen screen();

        void wakeShepherd();

        Path terminalSocket();
    }

    private final RunFiles files;
    private final Source run;
    private final Tasks tasks;
    private final Audience audience = new Audience(System::nanoTime);
    private volatile @Nullable Terminal terminal;

    public RunStreams(RunFiles files, Source run) {
        this.files = files;
        this.run = run;
        this.tasks = new Tasks(files, run);
    }

    public StreamReply answer(StreamRequest request) throws IOException, InterruptedException, Refusal {
        Patience patience = new Patience();
        while (run.stage() == Stage.STARTING) {
            // Hooks and stage-in may take far longer than a qsub may be silent.
            audience.heard();
            if (!patience.pause()) {
                return StreamReply.NOT_YET;
            }
        }
        if (request instanceof StreamRequest.RunTasks wanted) {
            return tasks.run(wanted);
        }
        if (request instanceof StreamRequest.EndTasks unwanted) {
            tasks.end(unwanted.group());
            return StreamReply.of(StreamReply.State.ENDED, 0, new byte[0]);
        }
        return request instanceof StreamRequest.Peek peek ? peek(peek) : onTerminal((StreamRequest.OfTerminal) request);
    }

    private StreamReply peek(StreamRequest.Peek request) throws IOException, InterruptedException, Refusal {
        GrowingFile file = spooledOutput(request.error());
        long from = request.lastLines() == null ? request.from() : file.startOfLastLines(request.lastLines());
        return request.follow() ? follow(file, from) : read(file, from, true);
    }

    private GrowingFile spooledOutput(boolean error) throws IOException, Refusal {
        Words plan = files.readPlan();
        String key = plan.first(error ? "stderr" : "stdout").orElse("");
        if (plan.has(key + ".direct")) {
            throw new Refusal(
                    "the job writes straight to " + plan.first(key + ".path").orElse("") + ", so read that");
        }
        return new GrowingFile(files.output(key.equals(JobStream.OUT.key()) ? JobStream.OUT : JobStream.ERR));
    }

    /** The follower of an interrupted run first gets its last output, and then hears why there is no more. */
    private StreamReply follow(GrowingFile file, long from) throws IOException, InterruptedException, Refusal {
        Patience patience = new Patience();
        while (true) {
            boolean isFinished = run.stage() == Stage.FINISHED;
            Optional<String> interruption = isFinished ? run.interruption() : Optional.empty();
            StreamReply reply = read(file, from, isFinished && interruption.isEmpty());
            if (interruption.isPresent() && reply.output().length == 0) {
                audience.heardReader(false);
                throw new Refusal(interruption.get());
            }
            boolean ended = reply.state() == StreamReply.State.ENDED;
            audience.heardReader(!ended);
            if (ended || reply.output().length > 0 || !patience.pause()) {
                return reply;
            }
        }
    }

    private static StreamReply read(GrowingFile file, long from, boolean mayEnd) throws IOException {
        byte[] output = file.read(from);
        long next = from + output.length;
        return StreamReply.of(
                mayEnd && next >= file.size() ? StreamReply.State.ENDED : StreamReply.State.OPEN, next, output);
    }

    private StreamReply onTerminal(StreamRequest.OfTerminal request) throws IOException, InterruptedException, Refusal {
        Optional<Terminal> connected = terminalOf(request.session());
        if (connected.isEmpty()) {
            return StreamReply.NOT_YET;
        }
        audience.heard();
        if (request instanceof StreamRequest.WriteTerminal keys) {
            return connected.get().write(keys);
        }
        StreamReply reply = connected.get().read(((StreamRequest.ReadTerminal) request).from());
        audience.heardReader(reply.state() != StreamReply.State.ENDED);
        return reply;
    }

    /** Nothing if the job has not got that far. */
    private synchronized Optional<Terminal> terminalOf(String session)
            throws IOException, InterruptedException, Refusal {
        Patience patience = new Patience();
        while (terminal == null && !files.readRecord().hasTerminal()) {
            if (!patience.pause()) {
                return Optional.empty();
            }
        }
        if (terminal == null) {
            try {
                terminal = new Terminal(run.terminalSocket(), session);
                // A short command may end before the first read comes.
                audience.heardReader(true);
            } catch (IOException gone) {
                throw new Refusal("the job's terminal has been closed");
            }
        }
        if (!terminal.belongsTo(session)) {
            throw new Refusal("the job's terminal belongs to the qsub that submitted it");
        }
        return Optional.of(terminal);
    }

    public Audience audience() {
        return audience;
    }

    @Override
    public void close() throws IOException {
        Terminal open = terminal;
        if (open != null) {
            open.close();
        }
    }
}
