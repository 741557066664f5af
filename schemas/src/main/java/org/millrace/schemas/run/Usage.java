package org.millrace.schemas.run;

/**
 * What a run's processes have used so far. Memory figures are peaks.
 *
 * @param sessionId of the job's first process; 0 if none was started
 */
public record Usage(long sessionId, long wallMillis, long cpuMillis, long memoryBytes, long virtualMemoryBytes) {
    public static final Usage NONE = new Usage(0, 0, 0, 0, 0);
}
