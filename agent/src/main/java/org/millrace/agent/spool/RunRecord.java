package org.millrace.agent.spool;

import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.millrace.schemas.run.Usage;

/** What has happened to a run: lines of a fact and its detail, appended by the shepherd and the agent. */
public final class RunRecord {
    /** Why the job was not started. */
    public static final String FAILED = "failed";
    /** The exit status and the words for a limit that the agent found exceeded. */
    public static final String EXCEEDED = "exceeded";
    /** The words for a memory limit that the kernel enforced. */
    public static final String OUT_OF_MEMORY = "out-of-memory";
    /** CPU milliseconds, and the peaks of memory and virtual memory in bytes. */
    public static final String USED = "used";
    /** An attempt to deal with the run's files: "deliver" or "keep". */
    public static final String FINISHING = "finishing";

    /** The seconds after which an attempt to deliver the run's files was given up. */
    public static final String OVERDUE = "overdue";
    /** An event whose hooks have run. */
    public static final String HOOKED = "hooked";

    private static final String ENDED = "ended";
    private static final Set<String> OF_THE_CLOCK = Set.of("started", "stopped", "continued");

    private final List<Line> lines;

    private record Line(String fact, String detail) {}

    /** A limit that ended the run. */
    public record Breach(int exitStatus, String text) {
        /** 256 plus SIGHUP. */
        public static final int HUNG_UP = 257;

        public static final int WALLTIME = -29;
        public static final int CPUT = -28;
        public static final int MEMORY = -27;
        public static final int VIRTUAL_MEMORY = -26;
    }

    /** @param largestBytes the peak memory of the largest single process */
    public record End(int exitStatus, Instant at, long wallMillis, long cpuMillis, long largestBytes) {}

    /** The process that deals with the run's files. */
    public record Finisher(long pid, Instant since) {}

    /** The job had run for so long by then. While it is stopped there is no such time, and it runs no longer. */
    public record Clock(long wallMillis, @Nullable Instant at) {
        public long wallMillisAt(long epochMillis) {
            return wallMillis + (at == null ? 0 : Math.max(0, epochMillis - at.toEpochMilli()));
        }
    }

    private RunRecord(List<Line> lines) {
        this.lines = lines;
    }

    public static RunRecord parse(String text) {
        return new RunRecord(RecordLines.in(text).stream()
                .map(line -> line.split(" ", 2))
                .map(parts -> new Line(parts[0], parts.length > 1 ? parts[1] : ""))
                .toList());
    }

    /** 0 until the shepherd has written it. */
    public long shepherdPid() {
        return numbers("shepherd", 1).map(numbers -> numbers[0]).orElse(0L);
    }

    /** 0 if no process was started. */
    public long sessionId() {
        return numbers("started", 2).map(numbers -> numbers[0]).orElse(0L);
    }

    public Optional<Instant> startedAt() {
        return numbers("started", 2).map(numbers -> Instant.ofEpochMilli(numbers[1]));
    }

    /** The number of the suspension that the processes stand still for; else 0. */
    public int suspension() {
        return isLatest("stopped")
                ? numbers("stopped", 2).map(stopped -> (int) stopped[0]).orElse(0)
                : 0;
    }

    /** Empty until the job has started. */
    public Optional<Clock> clock() {
        return startedAt().map(started -> {
            Optional<Clock> latest = isLatest("stopped")
                    ? numbers("stopped", 2).map(stopped -> new Clock(stopped[1], null))
                    : numbers("continued", 2)
                            .filter(any -> isLatest("continued"))
                            .map(continued -> new Clock(continued[1], Instant.ofEpochMilli(continued[0])));
            return latest.orElseGet(() -> new Clock(0, started));
        });
    }

    private boolean isLatest(String fact) {
        return lines.stream()
                .map(Line::fact)
                .filter(OF_THE_CLOCK::contains)
                .reduce((earlier, later) -> later)
                .equals(Optional.of(fact));
    }

    public Optional<End> end() {
        return numbers(ENDED, 5)
                .map(end -> new End((int) end[0], Instant.ofEpochMilli(end[1]), end[2], end[3], end[4] * 1024));
    }

    /** Why the job is certain not to have started. A failure while finishing says nothing about that. */
    public Optional<String> failure() {
        return before(Set.of(FINISHING))
                .filter(line -> line.fact().equals(FAILED))
                .map(Line::detail)
                .findFirst();
    }

    /** Why the job's program could not be run. */
    public Optional<String> unrunnable() {
        return last("unrunnable");
    }

    /** The first limit passed while the job was still running. */
    public Optional<Breach> breach() {
        return before(Set.of(ENDED))
                .flatMap(line -> breach(line).stream())
                .findFirst()
                .or(() -> last(OUT_OF_MEMORY).map(text -> new Breach(Breach.MEMORY, text)));
    }

    private static Optional<Breach> breach(Line line) {
        String[] parts = line.detail().split(" ", 2);
        if (parts.length < 2 || !parts[0].matches("-?\\d{1,9}")) {
            return Optional.empty();
        }
        return switch (line.fact()) {
            case "overtime" ->
                Optional.of(new Breach(Breach.WALLTIME, "walltime " + parts[0] + " exceeded limit " + parts[1]));
            case EXCEEDED -> Optional.of(new Breach(Integer.parseInt(parts[0]), parts[1]));
            default -> Optional.empty();
        };
    }

    /** Whether an order ended the job. */
    public boolean wasInterrupted() {
        return last("interrupted").isPresent();
    }

    public int lastNotice() {
        return numbers("notice", 1).map(numbers -> (int) numbers[0]).orElse(0);
    }

    /** As last saved by an agent, with no wall time. */
    public Usage savedUsage() {
        long[] used = numbers(USED, 3).orElse(new long[3]);
        return new Usage(sessionId(), 0, used[0], used[1], used[2]);
    }

    public long finishAttempts() {
        return lines.stream().filter(line -> line.fact().equals(FINISHING)).count();
    }

    /** Of the latest attempt, once it has written its pid. */
    public Optional<Finisher> finisher() {
        long begun =
                lines.stream().filter(line -> line.fact().equals("finisher")).count();
        return numbers("finisher", 2)
                .filter(any -> begun == finishAttempts())
                .map(numbers -> new Finisher(numbers[0], Instant.ofEpochSecond(numbers[1])));
    }

    public Optional<String> overdueSeconds() {
        return last(OVERDUE);
    }

    public boolean hasHooked(String event) {
        return lines.contains(new Line(HOOKED, event));
    }

    /** Whether an interactive job's terminal can be connected to, or could be. */
    public boolean hasTerminal() {
        return last("terminal").isPresent();
    }

    public boolean wasToDeliver() {
        return last(FINISHING).filter("deliver"::equals).isPresent();
    }

    public boolean isFinished() {
        return last("finished").isPresent();
    }

    /** Why a stream did not reach its destination. */
    public Optional<String> undelivered(JobStream stream) {
        return last("undelivered." + stream.key());
    }

    public boolean stageOutFailed() {
        return last("unstaged").isPresent();
    }

    private Stream<Line> before(Set<String> facts) {
        return lines.stream().takeWhile(line -> !facts.contains(line.fact()));
    }

    private Optional<String> last(String fact) {
        for (int i = lines.size() - 1; i >= 0; i--) {
            if (lines.get(i).fact().equals(fact)) {
                return Optional.of(lines.get(i).detail());
            }
        }
        return Optional.empty();
    }

    /** A damaged line counts as missing. */
    private Optional<long[]> numbers(String fact, int count) {
        try {
            return last(fact)
                    .map(detail -> Arrays.stream(detail.split(" "))
                            .mapToLong(Long::parseLong)
                            .toArray())
                    .filter(numbers -> numbers.length >= count);
        } catch (NumberFormatException e) {
            return Optional.empty();
        }
    }
}
