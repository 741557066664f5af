package org.millrace.schemas.peer;

import java.util.List;
import org.millrace.schemas.run.UsageSample;

/**
 * What one server tells the others, every second, of the things that are in no event.
 *
 * @param heard the hosts whose agents have called it since its last bulletin
 * @param paged hosts whose agents are to come to its switchboard
 */
public record Bulletin(String instance, Mode mode, List<String> heard, List<UsageSample> usage, List<String> paged) {
    public Bulletin(String instance, Mode mode, List<String> heard, List<UsageSample> usage) {
        this(instance, mode, heard, usage, List.of());
    }

    public enum Mode {
        SERVING,
        /** It is ending all jobs before the cluster stops, so no new run is to be launched. */
        DRAINING,
        /** Every server is to stop. */
        STOPPING
    }
}
