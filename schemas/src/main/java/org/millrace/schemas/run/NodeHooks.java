package org.millrace.schemas.run;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.millrace.model.config.ConfigObject;

/**
 * The hooks that agents run.
 *
 * @param digest changes whenever anything else here does; null if there are no hooks
 * @param types for each kind of object and for resources, the type of each name
 */
public record NodeHooks(
        @Nullable String digest,
        String serverName,
        List<ConfigObject> hooks,
        SortedMap<String, SortedMap<String, String>> types) {
    public static final NodeHooks NONE = new NodeHooks(null, "", List.of(), new TreeMap<>());
}
