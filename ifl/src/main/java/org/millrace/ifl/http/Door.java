package org.millrace.ifl.http;

import java.net.URI;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * One place where a cluster takes requests.
 *
 * @param instance the server's {@code HOST:PORT}; empty for a local agent, which passes requests on to a server
 * @param socket null if it is reached over TCP
 */
public record Door(String instance, URI base, @Nullable Path socket) {
    static Door at(URI url) {
        return new Door(url.getHost() + ":" + url.getPort(), url, null);
    }

    static Door local(String instance, Path socket) {
        return new Door(instance, URI.create("http://localhost"), socket);
    }
}
