package org.millrace.server;

import java.net.URI;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.ClusterHome;
import org.millrace.schemas.envelope.Layout;
import org.millrace.server.http.TcpPort;
import org.millrace.server.instance.Instance;
import org.millrace.server.rest.ScriptReader;

/**
 * What a server needs to start.
 *
 * @param name of the cluster
 * @param kafka client settings that reach Kafka
 * @param schemaRegistry null for the registry that the server hosts
 */
public record ServerSettings(
        ClusterHome home,
        String name,
        Layout layout,
        Properties kafka,
        @Nullable URI schemaRegistry,
        Instance instance,
        TcpPort port,
        ScriptReader scripts) {}
