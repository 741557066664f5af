package org.millrace.model.config;

import java.util.SortedMap;
import org.millrace.model.request.RequestDefaults;

/** Works out what a job in a queue gets where it is silent. */
public final class QueueDefaults {
    private QueueDefaults() {}

    /**
     * The queue's default beats the server's. As in PBS, where neither has one a maximum stands in, so that a job
     * cannot escape a limit by not naming the resource.
     */
    public static RequestDefaults of(ConfigObject server, ConfigObject queue) {
        SortedMap<String, String> resources = server.resources("resources_max");
        resources.putAll(queue.resources("resources_max"));
        resources.putAll(server.resources("resources_default"));
        resources.putAll(queue.resources("resources_default"));
        SortedMap<String, String> chunk = server.resources("default_chunk");
        chunk.putAll(queue.resources("default_chunk"));
        return new RequestDefaults(resources, chunk);
    }
}
