package org.millrace.schemas.run;

/**
 * What a run's processes have used so far. Memory figures are peaks.
 *
 * @param sessionId of the job's first process; 0 if none was started
 */
public record Usage(long sessionId, long wallMillis, long cpuMillis, long memoryBytes, long virtualMemoryBytes) {
    public static final Usage NONE = new Usage(0, 0, 0, 0, 0);

    /** With what the run has used on another host. Only its first host reports a session and a wall time. */
    public Usage plus(Usage other) {
        return new Usage(
                Math.max(sessionId, other.sessionId),
                Math.max(wallMillis, other.wallMillis),
                cpuMillis + other.cpuMillis,
                memoryBytes + other.memoryBytes,
                virtualMemoryBytes + other.virtualMemoryBytes);
    }

    /** As a host other than the run's first reports it. */
    public Usage ofSister() {
        return new Usage(0, 0, cpuMillis, memoryBytes, virtualMemoryBytes);
    }
}
