package org.millrace.schemas.dynamic;

import java.util.SortedMap;
import org.millrace.schemas.envelope.Command;

/** From the server that runs the scripts of {@code server_dyn_res}. */
public sealed interface DynamicCommand extends Command {
    /** @param values what each resource's script printed; empty where it failed */
    record ReportResources(SortedMap<String, String> values) implements DynamicCommand {}
}
