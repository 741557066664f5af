package org.millrace.tools.pbs.status;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Endpoint;
import org.millrace.model.attribute.AttributeDef;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.status.Attribute;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.model.status.TraceLine;
import org.millrace.tools.pbs.FakeCaller;
import org.millrace.tools.pbs.PbsCommands;

/** A cluster named head that shows the objects it was given, records calls, and refuses those it is told to. */
public final class FakeCluster implements Endpoint {
    public final List<Query> queries = new ArrayList<>();
    public final List<Call> calls = new ArrayList<>();
    public final Map<String, List<TraceLine>> traces = new HashMap<>();
    public final Deque<Status> awaited = new ArrayDeque<>();
    public Function<Call, Optional<PbsException>> refusals = call -> Optional.empty();
    public int queriesBeforeOutage = Integer.MAX_VALUE;

    private final Map<ObjectKind, Map<String, Status>> objects = new EnumMap<>(ObjectKind.class);

    public FakeCluster() {
        with(ObjectKind.SERVER, "head");
    }

    /** What a command printed and returned. */
    public record Result(int status, String out, String err) {}

    public static PbsException outage() {
        return PbsError.NO_SERVER.saying("cannot connect to server head (errno=15010)");
    }

    /** Adds or replaces an object, whose attributes are written {@code name=value}. */
    public FakeCluster with(ObjectKind kind, String name, String... settings) {
        List<Attribute> attributes = Arrays.stream(settings)
                .map(setting -> setting.split("=", 2))
                .map(parts ->
                        new Attribute(parts[0], parts[1], kind.attributes().typeOf(parts[0], ResourceCatalog.BUILT_IN)))
                .toList();
        if (kind == ObjectKind.SERVER) {
            all(kind).clear();
        }
        all(kind).put(name, new Status(name, attributes));
        return this;
    }

    public Result run(String command, String... arguments) {
        return run(command, new FakeCaller(arguments));
    }

    public Result run(String command, FakeCaller caller) {
        int status = caller.run(PbsCommands.named(command).orElseThrow(), this);
        return new Result(status, caller.stdout(), caller.stderr());
    }

    public Query lastQuery(ObjectKind kind) {
        return queries.stream()
                .filter(query -> query.kind() == kind)
                .reduce((earlier, later) -> later)
                .orElseThrow();
    }

    @Override
    public CompletableFuture<String> call(String requestId, Call call) {
        calls.add(call);
        return refusals.apply(call)
                .map(CompletableFuture::<String>failedFuture)
                .orElse(CompletableFuture.completedFuture(""));
    }

    @Override
    public Listing query(Query query) {
        if (queries.size() >= queriesBeforeOutage) {
            throw outage();
        }
        queries.add(query);
        query.attributes().forEach(query.kind().attributes()::require);
        Map<String, Status> known = all(query.kind());
        List<Status> found = new ArrayList<>();
        List<Listing.Missing> missing = new ArrayList<>();
        for (String name : query.names().isEmpty() ? known.keySet() : query.names()) {
            Status status = known.getOrDefault(name, known.get(name + ".head"));
            if (status == null) {
                missing.add(new Listing.Missing(name, unknown(query.kind())));
            } else if (!isFinished(status) || query.options().contains(Query.Option.HISTORY)) {
                found.add(shown(status, query));
            } else if (!query.names().isEmpty()) {
                missing.add(new Listing.Missing(name, PbsError.JOB_FINISHED));
            }
        }
        return new Listing(found, missing);
    }

    @Override
    public Status awaitJob(String job, String states, Duration wait) {
        return awaited.isEmpty() ? new Status(job, List.of()) : awaited.remove();
    }

    @Override
    public List<TraceLine> trace(String job) {
        return traces.getOrDefault(job, List.of());
    }

    @Override
    public void close() {}

    private Map<String, Status> all(ObjectKind kind) {
        return objects.computeIfAbsent(kind, none -> new LinkedHashMap<>());
    }

    private static boolean isFinished(Status status) {
        return status.get("job_state").orElse("").equals("F");
    }

    private static Status shown(Status status, Query query) {
        Predicate<String> wanted = query.attributes().isEmpty()
                ? name -> query.kind()
                        .attributes()
                        .find(name)
                        .filter(AttributeDef::onlyWhenNamed)
                        .isEmpty()
                : name ->
                        query.attributes().contains(name) || query.attributes().contains(AttributeTable.baseOf(name));
        return new Status(
                status.name(),
                status.attributes().stream()
                        .filter(attribute -> wanted.test(attribute.name()))
                        .toList());
    }

    private static PbsError unknown(ObjectKind kind) {
        return switch (kind) {
            case JOB -> PbsError.UNKNOWN_JOB;
            case QUEUE -> PbsError.UNKNOWN_QUEUE;
            case NODE -> PbsError.UNKNOWN_NODE;
            case RESOURCE -> PbsError.UNKNOWN_RESOURCE;
            case HOOK -> PbsError.HOOK_ERROR;
            default -> throw outage();
        };
    }
}
