package org.millrace.server.hook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Submission;
import org.millrace.model.access.Identity;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;
import org.millrace.model.request.Request;
import org.millrace.model.request.RequestDefaults;
import org.millrace.model.request.Requests;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ValueType;
import org.millrace.model.status.Attribute;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.schemas.envelope.Answer;
import org.millrace.server.hook.process.HookProcesses;

/** Real hook processes, with a made-up cluster for them to look at. */
abstract class HookRig {
    static final Identity ALICE = new Identity("alice", "head", List.of("staff"));

    private static final boolean HAS_PYTHON = Arrays.stream(
                    System.getenv("PATH").split(":"))
            .anyMatch(folder -> Files.isExecutable(Path.of(folder, "python3")));

    final List<ConfigObject> objects = new ArrayList<>(List.of(new ConfigObject(ObjectKind.SERVER, "head", 0, map())));
    final List<Query> queries = new ArrayList<>();
    Path folder;
    HookChain chain;
    private HookProcesses processes;

    @BeforeEach
    final void open(@TempDir Path temporary) throws IOException {
        folder = temporary;
        processes = new HookProcesses(folder.resolve("hooks"), Map.of());
        chain = new HookChain(processes, folder);
    }

    @AfterEach
    final void close() {
        processes.close();
    }

    /** Each is {@code NAME=VALUE}. */
    static SortedMap<String, String> map(String... pairs) {
        SortedMap<String, String> map = new TreeMap<>();
        Arrays.stream(pairs).map(pair -> pair.split("=", 2)).forEach(pair -> map.put(pair[0], pair[1]));
        return map;
    }

    static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }

    /** Replaces any hook of that name. The script starts with {@code e} as its event. */
    final ConfigObject python(String name, String event, String script, String... settings) {
        assumeTrue(HAS_PYTHON, "there is no python3 on the PATH");
        return hook(name, event, "import pbs; e = pbs.event()\n" + script, settings);
    }

    final ConfigObject shell(String script, String... settings) {
        ConfigObject hook = hook("gate", "queuejob", "#!/bin/sh\n" + script, settings);
        hook.attributes().put("script_type", "executable");
        return hook;
    }

    private ConfigObject hook(String name, String event, String script, String... settings) {
        SortedMap<String, String> attributes = map(settings);
        attributes.putAll(map("event=" + event, "script=" + base64(script)));
        objects.removeIf(object -> object.name().equals(name));
        objects.add(new ConfigObject(ObjectKind.HOOK, name, objects.size(), attributes));
        return objects.get(objects.size() - 1);
    }

    final ClusterView cluster() {
        Map<ObjectKind, List<Status>> all = Map.of(
                ObjectKind.SERVER, List.of(status("head", "default_queue=workq", "resources_available.mem=64gb")),
                ObjectKind.QUEUE, List.of(status("workq", "queue_type=Execution", "resources_max.walltime=02:00:00")),
                ObjectKind.NODE,
                        List.of(
                                status("n1", "state=free", "resources_available.ncpus=4"),
                                status("n2", "state=down,offline")),
                ObjectKind.JOB,
                        List.of(
                                status(
                                        "7.head",
                                        "euser=alice",
                                        "Submit_Host=head",
                                        "queue=workq",
                                        "job_state=Q",
                                        "Hold_Types=u",
                                        "Resource_List.walltime=01:00:00"),
                                status(
                                        "20.head",
                                        "euser=alice",
                                        "Submit_Host=head",
                                        "queue=workq",
                                        "job_state=Q",
                                        "alternative_count=2"),
                                status(
                                        "21.head",
                                        "euser=alice",
                                        "Submit_Host=head",
                                        "queue=workq",
                                        "job_state=R",
                                        "alternative_count=2",
                                        "selected_alternative=2",
                                        "Resource_List.ncpus=2")));
        List<Request> alternatives = Stream.of("ncpus=8", "ncpus=2")
                .map(asked ->
                        Requests.build(new TreeMap<>(map(asked)), RequestDefaults.initial(), ResourceCatalog.BUILT_IN))
                .toList();
        return new ClusterView(
                new Config(objects),
                query -> {
                    queries.add(query);
                    List<Status> found = all.get(query.kind()).stream()
                            .filter(status -> query.names().isEmpty()
                                    ? status.get("alternative_count").isEmpty()
                                    : query.names().contains(status.name()))
                            .toList();
                    return new Listing(
                            found,
                            found.isEmpty() ? List.of(new Listing.Missing("", PbsError.UNKNOWN_JOB)) : List.of());
                },
                job -> alternatives);
    }

    private static Status status(String name, String... attributes) {
        return new Status(
                name,
                map(attributes).entrySet().stream()
                        .map(entry -> new Attribute(entry.getKey(), entry.getValue(), ValueType.STRING))
                        .toList());
    }

    static Submission job() {
        return Submission.ofScript("true");
    }

    final Screened screen(Call call) {
        return new RequestHooks(chain, cluster(), ALICE).screen(call);
    }

    final Submission accepted(Submission job) {
        Screened screened = screen(new Call.SubmitJob(job));
        assertThat(screened.screening().refusal()).isNull();
        return ((Call.SubmitJob) screened.call()).job();
    }

    final Answer refusal() {
        return requireNonNull(screen(new Call.SubmitJob(job())).screening().refusal());
    }
}
