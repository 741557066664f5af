package org.millrace.tools.pbs.submit;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Endpoint;
import org.millrace.ifl.call.Submission;
import org.millrace.model.error.PbsException;
import org.millrace.model.request.Request;
import org.millrace.model.request.RequestDefaults;
import org.millrace.model.request.Requests;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;
import org.millrace.model.resource.ValueType;
import org.millrace.model.status.Attribute;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.model.status.TraceLine;

/** Takes jobs whose resources are valid, and remembers them. */
final class FakeCluster implements Endpoint {
    final List<ResourceDef> siteResources = new ArrayList<>();
    final List<Submission> submissions = new ArrayList<>();
    final List<Request> requests = new ArrayList<>();
    final List<Call.AlterJob> alterations = new ArrayList<>();
    /** By the job's id, or "new" for a submission. */
    final Map<String, PbsException> refusals = new HashMap<>();
    /** What each wait for the job finds. */
    final Deque<Map<String, String>> sightings = new ArrayDeque<>();

    String defaultArguments = "";

    @Override
    public CompletableFuture<String> call(String requestId, Call call) {
        return CompletableFuture.supplyAsync(() -> answer(call), Runnable::run);
    }

    private String answer(Call call) {
        PbsException refusal = refusals.get(call instanceof Call.AlterJob change ? change.job() : "new");
        if (refusal != null) {
            throw refusal;
        }
        if (call instanceof Call.AlterJob change) {
            alterations.add(change);
            return "";
        }
        Submission job = ((Call.SubmitJob) call).job();
        requests.add(Requests.build(
                new TreeMap<>(job.requests().get(0)), RequestDefaults.initial(), new ResourceCatalog(siteResources)));
        submissions.add(job);
        return "7.head";
    }

    @Override
    public Listing query(Query query) {
        return new Listing(List.of(status("head", Map.of("default_qsub_arguments", defaultArguments))), List.of());
    }

    @Override
    public Status awaitJob(String job, String states, Duration wait) {
        return status(job, sightings.removeFirst());
    }

    private static Status status(String name, Map<String, String> values) {
        return new Status(
                name,
                values.entrySet().stream()
                        .map(value -> new Attribute(value.getKey(), value.getValue(), ValueType.STRING))
                        .toList());
    }

    @Override
    public List<TraceLine> trace(String job) {
        return List.of();
    }

    @Override
    public void close() {}
}
