package org.millrace.tools.bench;

import org.HdrHistogram.Histogram;

/** How long something took, over all the jobs of a workload. */
record Latency(double p50Millis, double p90Millis, double p99Millis, double maxMillis) {
    static Histogram newHistogram() {
        return new Histogram(3);
    }

    static Latency of(Histogram micros) {
        return new Latency(millisAt(micros, 50), millisAt(micros, 90), millisAt(micros, 99), millisAt(micros, 100));
    }

    private static double millisAt(Histogram micros, double percentile) {
        return micros.getValueAtPercentile(percentile) / 1000.0;
    }
}
