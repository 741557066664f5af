package org.millrace.commands.admission.job;

import org.millrace.model.attribute.Allowed;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.error.PbsError;

/** Finds the queue that {@code QUEUE}, {@code QUEUE@SERVER} or {@code @SERVER} means. */
public final class Destinations {
    private Destinations() {}

    public static ConfigObject resolve(String destination, Config config) {
        String[] parts = destination.strip().split("@", 2);
        if (parts.length == 2 && !parts[1].isEmpty() && !config.isThisServer(parts[1])) {
            throw PbsError.UNKNOWN_QUEUE
                    .exception()
                    .advising("this server is " + config.serverName() + ", not " + Allowed.quoted(parts[1]));
        }
        String name = parts[0].isEmpty() ? defaultQueue(config) : parts[0];
        return config.requireQueue(name);
    }

    private static String defaultQueue(Config config) {
        return config.server()
                .text("default_queue")
                .orElseThrow(() -> PbsError.NO_DEFAULT_QUEUE.exception().advising("name a queue with -q"));
    }
}
