package org.millrace.agent.run;

import java.io.IOException;
import org.millrace.agent.spool.RunFiles;
import org.millrace.agent.spool.RunRecord;
import org.millrace.agent.usage.TreeUsage;
import org.millrace.schemas.run.Usage;

/** One run's usage so far. It is saved in the record as it grows, so that the next agent knows the peaks. */
final class Meter {
    private static final long LEAST_GROWTH_BYTES = 1 << 20;
    private static final long LEAST_GROWTH_MILLIS = 1000;

    private final RunFiles files;
    private RunRecord.Clock clock;
    private Usage usage;
    private Usage saved;

    Meter(RunFiles files, RunRecord record) {
        this.files = files;
        this.clock = record.clock().orElseThrow();
        this.usage = record.savedUsage();
        this.saved = usage;
    }

    void follow(RunRecord record) {
        clock = record.clock().orElse(clock);
    }

    void add(TreeUsage now) throws IOException {
        usage = new Usage(
                usage.sessionId(),
                wallMillis(),
                Math.max(usage.cpuMillis(), now.cpuMillis()),
                Math.max(usage.memoryBytes(), now.memoryBytes()),
                Math.max(usage.virtualMemoryBytes(), now.virtualMemoryBytes()));
        if (hasGrown(saved.cpuMillis(), usage.cpuMillis(), LEAST_GROWTH_MILLIS)
                || hasGrown(saved.memoryBytes(), usage.memoryBytes(), LEAST_GROWTH_BYTES)
                || hasGrown(saved.virtualMemoryBytes(), usage.virtualMemoryBytes(), LEAST_GROWTH_BYTES)) {
            saved = usage;
            files.appendToRecord(
                    RunRecord.USED, usage.cpuMillis() + " " + usage.memoryBytes() + " " + usage.virtualMemoryBytes());
        }
    }

    /** Steps of a twentieth keep the record of even a long run to a few hundred lines. */
    private static boolean hasGrown(long before, long now, long least) {
        return now - before >= Math.max(least, before / 20);
    }

    /** With the wall time at which the processes were last seen. */
    Usage lastSeen() {
        return usage;
    }

    Usage current() {
        return new Usage(
                usage.sessionId(), wallMillis(), usage.cpuMillis(), usage.memoryBytes(), usage.virtualMemoryBytes());
    }

    private long wallMillis() {
        return clock.wallMillisAt(System.currentTimeMillis());
    }
}
