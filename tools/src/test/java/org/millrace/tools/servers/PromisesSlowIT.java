package org.millrace.tools.servers;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.ifl.ClusterHome;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Submission;
import org.millrace.ifl.http.HttpEndpoint;
import org.millrace.ifl.http.Route;
import org.millrace.ifl.http.ServerChoice;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.status.Status;
import org.millrace.tools.cluster.TestCluster;

/** A submission is answered before its job is stored. Nobody must be able to tell. */
class PromisesSlowIT {
    private static final Submission HELD = Submission.ofScript("true").withAttribute("Hold_Types", "u");

    private static Ifl connect(ClusterHome home, String server) {
        ServerChoice only = ServerChoice.parse(server);
        return new Ifl(
                new HttpEndpoint(Route.to(home), only, Duration.ofMinutes(2)),
                UUID.randomUUID().toString());
    }

    @Test
    void aJobCanBeReadAndChangedAtAnyServerTheMomentThatItIsAnswered(@TempDir Path folder) {
        try (TestCluster cluster = new TestCluster(folder)) {
            cluster.up("--name head --servers 2 --nodes 0");
            ClusterHome home = new ClusterHome(cluster.home());
            List<String> servers = List.copyOf(home.localServers().values());
            try (Ifl one = connect(home, servers.get(0));
                    Ifl other = connect(home, servers.get(1))) {
                for (int round = 0; round < 6; round++) {
                    for (Ifl writer : List.of(one, other)) {
                        for (Ifl reader : List.of(one, other)) {
                            assertThat(reader.status(ObjectKind.JOB, writer.submit(HELD)))
                                    .hasSize(1);
                            reader.deleteJob(writer.submit(HELD));
                        }
                    }
                }
                assertThat(one.status(ObjectKind.JOB)).hasSize(24);
            }
        }
    }

    @Test
    void everyAnsweredJobHasItsNumberAfterAKillInTheMiddleOfAFlood(@TempDir Path folder) {
        try (TestCluster cluster = new TestCluster(folder)) {
            cluster.up("--name head --nodes 0");
            try (Ifl pbs = new Ifl(
                    new HttpEndpoint(
                            Route.to(new ClusterHome(cluster.home())), ServerChoice.ANY, Duration.ofMinutes(5)),
                    "flood")) {
                List<CompletableFuture<String>> answers = new ArrayList<>();
                for (int job = 0; job < 400; job++) {
                    answers.add(pbs.callAsync(new Call.SubmitJob(HELD.withAttribute("Job_Name", "j" + job))));
                }
                answers.get(100).join();
                cluster.kill();
                cluster.up();

                List<String> promised = Stream.iterate(0, job -> job + 1)
                        .limit(answers.size())
                        .map(job -> answers.get(job).join() + " j" + job)
                        .toList();
                assertThat(pbs.status(ObjectKind.JOB))
                        .map(PromisesSlowIT::idAndName)
                        .containsExactlyInAnyOrderElementsOf(promised);
            }
        }
    }

    private static String idAndName(Status job) {
        return job.name() + " " + job.get("Job_Name").orElseThrow();
    }
}
