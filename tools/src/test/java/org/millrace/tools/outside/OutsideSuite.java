package org.millrace.tools.outside;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;
import org.millrace.tools.cluster.TestCluster;

/** Runs the usual end-to-end tests, each class on a Kafka and a registry of its own that Millrace did not start. */
abstract class OutsideSuite {
    /** Those that use one cluster, and ask nothing of the embedded broker or the hosted registry. */
    private static final String CLASSES = "rest.RestIT,habits.UsersHabitsIT,cluster.HooksIT,cluster.ReservationsIT,"
            + "cluster.PartitionsIT,schedconfig.SchedulingPolicyIT,log.LogToolsIT,durability.CrashIT,"
            + "durability.ErasedStoresIT";

    /** A Kafka and a schema registry, both empty at first. */
    interface Services extends AutoCloseable {
        String bootstrap();

        URI registry();

        @Override
        void close();
    }

    abstract Services start(Path folder) throws Exception;

    static Stream<String> classes() {
        return Stream.of(System.getProperty("outside.classes", CLASSES).split(","));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("classes")
    void passes(String testClass, @TempDir Path folder) throws Exception {
        try (Services services = start(folder)) {
            TestExecutionSummary summary = run(testClass, services);

            StringWriter failures = new StringWriter();
            summary.printFailuresTo(new PrintWriter(failures), 25);
            assertThat(summary.getTotalFailureCount()).as("%s", failures).isZero();
            assertThat(summary.getTestsSucceededCount()).isPositive();
            try (InputStream subjects =
                    URI.create(services.registry() + "/subjects").toURL().openStream()) {
                assertThat(new String(subjects.readAllBytes(), UTF_8)).contains("millrace.jobs.events-value");
            }
        }
    }

    private static TestExecutionSummary run(String testClass, Services services) {
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        System.setProperty(
                TestCluster.MORE_OPTIONS,
                "--bootstrap " + services.bootstrap() + " --schema-registry " + services.registry());
        try {
            LauncherFactory.create()
                    .execute(
                            LauncherDiscoveryRequestBuilder.request()
                                    .selectors(DiscoverySelectors.selectClass("org.millrace.tools." + testClass))
                                    .build(),
                            listener);
        } finally {
            System.clearProperty(TestCluster.MORE_OPTIONS);
        }
        return listener.getSummary();
    }
}
