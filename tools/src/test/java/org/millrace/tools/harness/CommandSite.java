package org.millrace.tools.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Endpoint;
import org.millrace.ifl.call.Submission;
import org.millrace.model.access.Identity;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.status.Attribute;
import org.millrace.model.status.Explanation;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.model.status.TraceLine;
import org.millrace.projections.why.Explainer;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.envelope.Origin;
import org.millrace.server.gateway.CallTranslation;
import org.millrace.tools.pbs.FakeCaller;
import org.millrace.tools.pbs.PbsCommands;

/** The PBS commands, typed at a simulated cluster with four nodes of four CPUs. */
final class CommandSite implements Endpoint {
    static final Identity ALICE = new Identity("alice", "head", List.of("staff"));

    final PartitionedSite site = new PartitionedSite();
    final Map<String, byte[]> files = new HashMap<>();
    Identity user = ALICE;

    record Result(int status, String out, String err) {}

    /** Blanks part the words, and there is no quoting. */
    Result run(String line) {
        return run(List.of(line.split(" ")));
    }

    Result run(List<String> words) {
        FakeCaller caller = new FakeCaller(words.stream().skip(1).toArray(String[]::new));
        caller.now = site.cluster.now();
        caller.files.putAll(files);
        int status = caller.run(PbsCommands.named(words.get(0)).orElseThrow(), this);
        return new Result(status, caller.stdout(), caller.stderr());
    }

    /** What a line that must succeed prints. */
    String type(String line) {
        Result result = run(line);
        assertThat(result.status()).as(result.err()).isZero();
        return result.out().strip();
    }

    String asRoot(String line) {
        Identity before = user;
        user = SimulatedCluster.ROOT;
        try {
            return type(line);
        } finally {
            user = before;
        }
    }

    /** The id of a job with these options. */
    String qsub(String options) {
        return type("qsub " + options + " -- /bin/true");
    }

    /** The complaint of a line that must fail with this error. */
    String refused(int code, String line) {
        Result result = run(line);
        assertThat(result.status()).as(result.err()).isEqualTo(code % 256);
        return result.err();
    }

    void write(String file, String content) {
        files.put(file, content.getBytes(UTF_8));
    }

    /** The values of these attributes, with a blank between them and a dash for one that is unset. */
    String show(String job, String... attributes) {
        return Stream.of(attributes)
                .map(attribute -> site.job(job, attribute))
                .map(value -> value.isEmpty() ? "-" : value)
                .collect(Collectors.joining(" "));
    }

    /** Its {@code Alternative_List}. */
    List<String> alternativesOf(String job) {
        Query query = Query.all(ObjectKind.JOB).named(List.of(job)).showing(List.of("Alternative_List"));
        return query(query).orThrow().get(0).attributes().stream()
                .map(Attribute::value)
                .toList();
    }

    @Override
    public CompletableFuture<String> call(String requestId, Call call) {
        return CompletableFuture.supplyAsync(() -> site.cluster.complete(user, call), Runnable::run);
    }

    @Override
    public Listing query(Query query) {
        return site.cluster.truth().query(query, user);
    }

    /** Simulated agents report no session, so {@code qrun} is shown nothing to wait for. */
    @Override
    public Status awaitJob(String job, String states, Duration wait) {
        return query(Query.all(ObjectKind.JOB).named(List.of(job)).showing(List.of("job_state")))
                .orThrow()
                .get(0);
    }

    @Override
    public List<TraceLine> trace(String job) {
        throw new AssertionError("these commands trace no job");
    }

    @Override
    public Explanation why(String job, @Nullable Instant at) {
        assertThat(at).as("this cluster keeps no past").isNull();
        return why(job);
    }

    Explanation why(String job) {
        return site.cluster.truth().examine(user, evidence -> new Explainer(evidence).why(job));
    }

    @Override
    public Explanation dryRun(Submission job) {
        Origin origin = new Origin(user, "dry", site.cluster.now().plusSeconds(60));
        AdmissionCommand.Submit submit = CallTranslation.commandFor(job, user.user() + "/dry");
        return site.cluster.truth().examine(user, evidence -> new Explainer(evidence).dryRun(origin, submit));
    }

    @Override
    public void close() {}
}
