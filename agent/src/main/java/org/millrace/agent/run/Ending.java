package org.millrace.agent.run;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.millrace.agent.launch.Staging;
import org.millrace.agent.spool.JobStream;
import org.millrace.agent.spool.RunFiles;
import org.millrace.agent.spool.RunRecord;
import org.millrace.agent.spool.RunRecord.Breach;
import org.millrace.agent.spool.RunRecord.End;
import org.millrace.agent.spool.Words;
import org.millrace.schemas.run.ListedRun;
import org.millrace.schemas.run.RunEnd;
import org.millrace.schemas.run.RunEnd.Outcome;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.Usage;

/** How a run ended and what becomes of its files. It follows from the spool alone, so any agent concludes the same. */
final class Ending {
    /** What PBS reports for a job that failed to start and may be tried again. */
    static final int NO_EXIT_STATUS = -3;

    private final RunFiles files;
    private final RunRecord record;
    private final Words plan;

    Ending(RunFiles files) throws IOException {
        this.files = files;
        this.record = files.readRecord();
        this.plan = files.readPlan();
    }

    RunRecord record() {
        return record;
    }

    /** The plan is not synced, so a power cut may have taken it, and with it the knowledge of who owns the run. */
    boolean hasPlan() {
        return plan.has("uid");
    }

    boolean isSister() {
        return hasPlan() && !plan.has("program");
    }

    Outcome outcome() {
        boolean hostIsAtFault =
                record.failure().isPresent() || (record.unrunnable().isPresent() && !plan.has("own_program"));
        // A qsub that has had its terminal does not wait for another.
        if (hostIsAtFault && !record.hasTerminal()) {
            return Outcome.NOT_STARTED;
        }
        return record.end().isPresent() ? Outcome.EXITED : Outcome.LOST;
    }

    private boolean mayDeliver() {
        return outcome() != Outcome.NOT_STARTED && record.overdueSeconds().isEmpty();
    }

    private int exitStatus() {
        if (outcome() != Outcome.EXITED) {
            return NO_EXIT_STATUS;
        }
        return record.breach()
                .map(Breach::exitStatus)
                .orElse(record.end().orElseThrow().exitStatus());
    }

    /** @param listed null if the list does not have the run */
    void writeFinishOrders(@Nullable ListedRun listed) throws IOException {
        boolean deliver = listed != null && listed.goal() != ListedRun.Goal.REQUEUING && mayDeliver();
        files.removeInputs();
        files.writeFinishOrders(finishOrders(deliver, listed == null ? "" : listed.farewell()));
        files.appendToRecord(RunRecord.FINISHING, deliver ? "deliver" : "keep");
    }

    private Words finishOrders(boolean deliver, String farewell) throws IOException {
        Words orders = new Words();
        if (record.overdueSeconds().isPresent()) {
            return orders.addEach("chore", Staging.afterGivingUp(files));
        }
        List<String> lastWords = new ArrayList<>();
        if (outcome() != Outcome.NOT_STARTED) {
            cause().ifPresent(lastWords::add);
        }
        if (record.wasInterrupted() && !farewell.isEmpty()) {
            lastWords.add(farewell.replace("\0", "").strip());
        }
        if (!lastWords.isEmpty()) {
            orders.add("last_words", lastWords.stream().map(Ending::line).collect(Collectors.joining()));
        }
        for (JobStream stream : JobStream.values()) {
            if (deliver && plan.has(stream.key() + ".path")) {
                orders.add(
                        exitStatus() == 0 && plan.has(stream.key() + ".remove") ? "remove" : "deliver", stream.key());
            }
        }
        // A copy to another host may need TMPDIR.
        boolean copies =
                deliver && Stream.of("stage_out", "out.send", "err.send").anyMatch(plan::has);
        if (copies || !files.removeTemporaryFolder() || plan.has("stage_in")) {
            orders.addEach("chore", Staging.afterwards(plan, files, deliver));
        }
        return orders;
    }

    private static String line(String words) {
        return (words.startsWith("=>>") ? "" : "=>> PBS: ") + words + "\n";
    }

    /** Moves output that was not delivered to where it is kept, and says what the server should know. */
    RunEnd conclude(RunId run, String host, Usage sampled) throws IOException {
        List<String> notes = new ArrayList<>();
        cause().ifPresent(notes::add);
        boolean delivered = record.wasToDeliver() && record.isFinished();
        boolean complete =
                (delivered || !record.wasToDeliver()) && record.overdueSeconds().isEmpty();
        record.overdueSeconds()
                .ifPresent(seconds -> notes.add("delivering its files was given up after " + seconds + " seconds"));
        for (JobStream stream : JobStream.values()) {
            Optional<String> failure = record.undelivered(stream);
            failure.ifPresent(notes::add);
            complete &= failure.isEmpty();
            if (!delivered || failure.isPresent()) {
                files.keep(stream);
            }
            if (Files.exists(files.keptOutput(stream))) {
                complete = false;
                notes.add("std" + stream.key() + " is kept in " + host + ":" + files.keptOutput(stream));
            }
        }
        if (record.wasToDeliver() && record.stageOutFailed()) {
            notes.add("stage-out failed"
                    + files.stagingComplaint().map(text -> ": " + text).orElse(""));
            complete = false;
        }
        return report(run, sampled, complete, String.join("; ", notes));
    }

    /** As far as it is known before the files are dealt with. */
    RunEnd preview(RunId run, Usage sampled) {
        return report(run, sampled, false, "");
    }

    private RunEnd report(RunId run, Usage sampled, boolean complete, String note) {
        Instant endedAt = record.end().map(End::at).orElseGet(() -> Instant.ofEpochMilli(System.currentTimeMillis()));
        return new RunEnd(run, outcome(), exitStatus(), endedAt, usage(sampled), complete, note);
    }

    /** Why the run did not simply run to its end. */
    private Optional<String> cause() throws IOException {
        if (record.failure().isPresent()) {
            return Optional.of(record.failure().get()
                    + files.stagingComplaint().map(text -> ": " + text).orElse(""));
        }
        if (outcome() == Outcome.LOST) {
            return Optional.of("job lost: its host restarted or its shepherd was killed");
        }
        return record.unrunnable().or(() -> record.breach().map(breach -> "job killed: " + breach.text()));
    }

    private Usage usage(Usage sampled) {
        if (outcome() == Outcome.NOT_STARTED) {
            return Usage.NONE;
        }
        return record.end()
                .map(end -> new Usage(
                        record.sessionId(),
                        end.wallMillis(),
                        Math.max(end.cpuMillis(), sampled.cpuMillis()),
                        Math.max(end.largestBytes(), sampled.memoryBytes()),
                        Math.max(end.largestBytes(), sampled.virtualMemoryBytes())))
                .orElse(sampled);
    }
}
