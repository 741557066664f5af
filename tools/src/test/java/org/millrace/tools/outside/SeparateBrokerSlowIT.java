package org.millrace.tools.outside;

import io.javalin.Javalin;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.millrace.server.kafka.ClusterTopics;
import org.millrace.server.kafka.KafkaAccess;
import org.millrace.server.registry.HostedRegistry;
import org.millrace.server.registry.RegistryRoutes;

/** The suite of {@link ContainersSlowIT} without Docker: a stock broker, and Millrace's registry served apart. */
class SeparateBrokerSlowIT extends OutsideSuite {
    @Override
    Services start(Path folder) throws Exception {
        LocalBrokers broker = new LocalBrokers(folder, 1);
        KafkaAccess kafka = broker.connect();
        ClusterTopics.ensure(kafka.admin(), List.of());
        HostedRegistry registry = new HostedRegistry(kafka);
        Javalin http = Javalin.create(config -> new RegistryRoutes(registry, anyone -> true).addTo(config.routes))
                .start("127.0.0.1", 0);
        return new Local(broker, kafka, registry, http);
    }

    private record Local(LocalBrokers broker, KafkaAccess kafka, HostedRegistry schemas, Javalin http)
            implements Services {
        @Override
        public String bootstrap() {
            return broker.bootstrap();
        }

        @Override
        public URI registry() {
            return URI.create("http://127.0.0.1:" + http.port() + RegistryRoutes.PATH);
        }

        @Override
        public void close() {
            http.stop();
            schemas.close();
            kafka.close();
            broker.close();
        }
    }
}
