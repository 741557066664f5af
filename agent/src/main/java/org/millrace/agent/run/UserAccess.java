package org.millrace.agent.run;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.millrace.agent.launch.Program;
import org.millrace.agent.spool.RunFiles;
import org.millrace.agent.spool.RunRecord;
import org.millrace.agent.stream.RunStreams;
import org.millrace.schemas.run.ListedRun;
import org.millrace.schemas.run.ListedRun.Goal;
import org.millrace.schemas.run.RunEnd;
import org.millrace.schemas.run.RunEnd.Outcome;
import org.millrace.schemas.run.RunId;

/** A run as the threads that answer users see it, and what their requests mean for the run. */
final class UserAccess implements RunStreams.Source {
    private final Host host;
    private final RunId id;
    private final RunFiles files;
    private final Workers.Task waker;
    private @Nullable RunStreams streams;
    private boolean hasTerminal;
    private volatile RunStreams.Stage stage = RunStreams.Stage.STARTING;
    private volatile @Nullable String interruption;
    private volatile boolean sister;

    /** @param waker called on the loop, to have the shepherd start new tasks */
    UserAccess(Host host, RunId id, RunFiles files, Workers.Task waker) {
        this.host = host;
        this.id = id;
        this.files = files;
        this.waker = waker;
    }

    RunStreams streams() {
        if (streams == null) {
            streams = new RunStreams(files, this);
        }
        return streams;
    }

    void close() throws IOException {
        if (streams != null) {
            streams.close();
        }
    }

    void setSister(boolean isSister) {
        sister = isSister;
    }

    void learn(RunRecord record) {
        hasTerminal = record.hasTerminal();
    }

    void reach(RunStreams.Stage next) {
        stage = next;
    }

    /** @param listed null if the list does not have the run */
    void finish(RunEnd end, @Nullable ListedRun listed) {
        if (end.outcome() == Outcome.NOT_STARTED) {
            interruption = "the job did not start" + (end.note().isEmpty() ? "" : ": " + end.note());
        } else if (end.outcome() == Outcome.LOST) {
            interruption = end.note();
        } else if (listed == null) {
            interruption = "the job was taken from " + host.name();
        } else if (listed.goal() == Goal.REQUEUING) {
            interruption = "the job was requeued";
        }
        stage = RunStreams.Stage.FINISHED;
    }

    /** Whether the run's end must wait for somebody to get its last output. */
    boolean isStillRead() {
        return streams != null && streams.audience().isStillReading();
    }

    boolean hasTerminal() {
        return hasTerminal;
    }

    boolean hasLostItsTerminal() {
        return hasTerminal && streams().audience().hasLeft(host.mayAct().getAsBoolean());
    }

    @Override
    public RunStreams.Stage stage() {
        return stage;
    }

    @Override
    public Optional<String> interruption() {
        return Optional.ofNullable(interruption);
    }

    @Override
    public Program.Screen screen() {
        return program -> host.hooks().beforeLaunch(id, sister, program);
    }

    @Override
    public void wakeShepherd() {
        host.workers().onLoop(waker);
    }

    @Override
    public Path terminalSocket() {
        return host.spawner().get().shortRunsFolder().resolve(files.terminalSocketName());
    }
}
