package org.millrace.projections.usage;

/**
 * What some runs have used.
 *
 * @param runs a job that ran again counts each time, and each subjob counts
 * @param cpuMillis the processor time that was measured
 * @param coreMillis the CPUs that were held, times how long
 * @param gpuMillis the same for GPUs
 */
public record UsageTotals(long runs, long wallMillis, long cpuMillis, long coreMillis, long gpuMillis) {

    UsageTotals plus(UsageTotals other) {
        return new UsageTotals(
                runs + other.runs,
                wallMillis + other.wallMillis,
                cpuMillis + other.cpuMillis,
                coreMillis + other.coreMillis,
                gpuMillis + other.gpuMillis);
    }
}
