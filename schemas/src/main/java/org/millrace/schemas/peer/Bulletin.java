package org.millrace.schemas.peer;

import java.util.List;
import org.millrace.schemas.run.UsageSample;

/**
 * What one server tells the others, every second, of the things that are in no event.
 *
 * @param heard the hosts whose agents have called it since its last bulletin
 */
public record Bulletin(String instance, Mode mode, List<String> heard, List<UsageSample> usage) {
    public enum Mode {
        SERVING,
        /** It is ending all jobs before the cluster stops, so no new run is to be launched. */
        DRAINING,
        /** Every server is to stop. */
        STOPPING
    }
}
