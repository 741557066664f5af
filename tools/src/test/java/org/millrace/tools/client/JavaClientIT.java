package org.millrace.tools.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.ifl.ClusterHome;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Endpoint;
import org.millrace.ifl.call.Submission;
import org.millrace.ifl.http.HttpEndpoint;
import org.millrace.ifl.http.Route;
import org.millrace.ifl.http.ServerChoice;
import org.millrace.model.Limits;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.status.Criterion;
import org.millrace.schemas.envelope.OwnerKind;
import org.millrace.schemas.registry.RegistryClient;
import org.millrace.schemas.registry.SchemaRegistry;
import org.millrace.schemas.topic.Codecs;
import org.millrace.tools.cluster.Shell;
import org.millrace.tools.cluster.TestCluster;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class JavaClientIT {
    private static final Submission HELD = Submission.ofScript("true").withAttribute("Hold_Types", "u");

    private TestCluster cluster;
    private Ifl pbs;
    private URI url;

    @BeforeAll
    void start(@TempDir Path folder) {
        cluster = TestCluster.upIn(folder);
        pbs = Ifl.connect(new ClusterHome(cluster.home()));
        url = URI.create(cluster.status().get("url").asText());
    }

    @AfterAll
    void stop() {
        pbs.close();
        cluster.close();
    }

    @Test
    void theManualsExampleRuns() {
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        String classes = System.getProperty("java.class.path");

        String printed = cluster.shell()
                .with("CLASSPATH", classes)
                .output(java + " " + Shell.CHECKOUT.resolve("examples/SubmitAndWait.java"));

        assertThat(printed).matches("\\d+\\.head ended with 0");
        assertThat(cluster.output("cat hello.o*")).isEqualTo("hello from " + printed.split(" ")[0]);
    }

    @Test
    void aChangeIsSeenByTheVeryNextRead() {
        for (int round = 0; round < 20; round++) {
            String job = pbs.submit(HELD);
            assertThat(pbs.locateJob(job)).isEqualTo("head");
            pbs.alterJob(job, Map.of("Job_Name", "round" + round));
            assertThat(pbs.selectJobs(List.of(Criterion.is("Job_Name", "round" + round))))
                    .containsExactly(job);
            assertThat(pbs.deleteJobs(List.of(job, "99999"))).containsOnlyKeys("99999");
        }
    }

    @Test
    void aRepeatedRequestIdMakesOneJob() {
        try (Endpoint endpoint =
                new HttpEndpoint(Route.to(new ClusterHome(cluster.home())), ServerChoice.ANY, Duration.ofSeconds(60))) {
            Call submit = new Call.SubmitJob(HELD.withAttribute("Job_Name", "once"));
            List<CompletableFuture<String>> tries = Stream.generate(() -> endpoint.call("same", submit))
                    .limit(5)
                    .toList();

            List<String> ids = tries.stream().map(Ifl::await).distinct().toList();

            assertThat(ids).hasSize(1).isEqualTo(pbs.selectJobs(List.of(Criterion.is("Job_Name", "once"))));
        }
    }

    @Test
    void theLargestScriptRunsAndALargerOneIsRefused() {
        String script = "wc -c < $0\nexit\n";
        Submission largest = Submission.ofScript(script + "#".repeat(Limits.SCRIPT_BYTES - script.length()))
                .withAttribute("Output_Path", cluster.shell().folder() + "/large.out")
                .withAttribute("Join_Path", "oe");

        pbs.awaitJob(pbs.submit(largest), "F", Duration.ofMinutes(2));

        assertThat(cluster.output("cat large.out")).isEqualTo(Integer.toString(Limits.SCRIPT_BYTES));
        assertRefused(
                () -> pbs.submit(Submission.ofScript("#".repeat(Limits.SCRIPT_BYTES + 1))), PbsError.SCRIPT_TOO_LARGE);
        assertRefused(
                () -> pbs.submit(HELD.withVariable("BIG", "x".repeat(Limits.ENVIRONMENT_BYTES))), PbsError.TOO_LARGE);
        assertRefused(
                () -> pbs.submit(HELD.withAttribute("Account_Name", "x".repeat(Limits.RECORD_BYTES))),
                PbsError.TOO_LARGE);
    }

    @Test
    void overTcpOnlyATokenSaysWhoIsCalling() {
        try (Ifl known = Ifl.connect(url, pbs.issueToken());
                Ifl stranger = Ifl.connect(url, "mr_guess")) {
            String job = known.submit(HELD);

            assertThat(known.status(ObjectKind.JOB, job).get(0).get("Job_Owner").orElseThrow())
                    .startsWith(System.getProperty("user.name") + "@");
            assertRefused(() -> stranger.status(ObjectKind.JOB), PbsError.BAD_CREDENTIAL);
        }
    }

    @Test
    void theHostedRegistryServesARegistryClientAndTakesNewSchemasFromManagersOnly() {
        SchemaRegistry anyone = new RegistryClient(url.resolve("/registry"));
        SchemaRegistry manager = new RegistryClient(
                URI.create("http://token:" + pbs.issueToken() + "@" + url.getAuthority() + "/registry"));
        Schema events = Codecs.events(OwnerKind.JOBS).schema();
        Schema novel = Schema.create(Schema.Type.STRING);

        assertThat(anyone.schema(anyone.register("millrace.jobs.events-value", events)))
                .contains(events);
        assertThat(anyone.schema(1_000_000)).isEmpty();
        assertThatThrownBy(() -> anyone.register("novel", novel)).hasMessageContaining("401");
        assertThat(anyone.schema(manager.register("novel", novel))).contains(novel);
    }

    @Test
    void aClusterThatWasNeverStartedIsAnOutageAtOnce(@TempDir Path empty) {
        try (Ifl nobody = Ifl.connect(new ClusterHome(empty))) {
            assertRefused(() -> nobody.status(ObjectKind.JOB), PbsError.NO_SERVER);
        }
    }

    private static void assertRefused(Runnable request, PbsError error) {
        assertThatThrownBy(request::run)
                .isInstanceOfSatisfying(
                        PbsException.class,
                        refusal -> assertThat(refusal.error()).isEqualTo(error));
    }
}
