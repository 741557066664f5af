package org.millrace.tools.simulate.engine;

import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Endpoint;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Verb;
import org.millrace.model.error.PbsError;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.model.status.TraceLine;
import org.millrace.projections.ReadModel;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.UserCommand;
import org.millrace.schemas.node.Node;
import org.millrace.server.gateway.CallTranslation;
import org.millrace.server.replay.NoServer;
import org.millrace.tools.simulate.workload.TracedJob;

/** Configures a virtual cluster, by calls or through {@code qmgr}, before any job arrives. */
final class Administration implements Endpoint {
    private record Name(ObjectKind kind, String name) {}

    private final VirtualCluster cluster;
    private final ReadModel model;

    /** What the simulation has made up. A file may create these too, as it would on a real cluster. */
    private final Set<Name> madeUp = new HashSet<>();

    Administration(VirtualCluster cluster, ZoneId zone) {
        this.cluster = cluster;
        this.model = new ReadModel(VirtualCluster.LAYOUT, new NoServer(cluster::now));
        cluster.listen(model::apply);
        var unused = cluster.ask(
                        VirtualCluster.ROOT,
                        Address.ADMISSION,
                        new AdmissionCommand.Initialize(
                                TracedJob.HOST, zone.equals(ZoneOffset.UTC) ? "UTC" : zone.getId()))
                .orThrow();
        cluster.config().all(ObjectKind.QUEUE).forEach(queue -> madeUp.add(new Name(ObjectKind.QUEUE, queue.name())));
    }

    void makeUp(ObjectKind kind, String name, Map<String, String> attributes) {
        manage(Verb.CREATE, kind, name, attributes);
        madeUp.add(new Name(kind, name));
    }

    /** An empty value unsets. */
    void set(ObjectKind kind, String name, Map<String, String> attributes) {
        manage(Verb.SET, kind, name, attributes);
    }

    /** Fails at the first directive that does. */
    void apply(Directives directives) {
        DirectiveRun.run(directives, new Ifl(this, "qmgr"), cluster.now());
    }

    List<Node> nodes() {
        return model.nodes();
    }

    private void manage(Verb verb, ObjectKind kind, String name, Map<String, String> attributes) {
        List<Setting> settings = new TreeMap<>(attributes)
                .entrySet().stream()
                        .map(each -> each.getValue().isEmpty()
                                ? Setting.unset(each.getKey())
                                : Setting.set(each.getKey(), each.getValue()))
                        .toList();
        var unused = send(new Call.Manage(verb, kind, name, settings));
    }

    private String send(Call call) {
        UserCommand command = new CallTranslation(cluster.config()).commandFor(call);
        return cluster.ask(VirtualCluster.ROOT, command.address(), command).orThrow();
    }

    @Override
    public CompletableFuture<String> call(String requestId, Call call) {
        return CompletableFuture.supplyAsync(
                () -> call instanceof Call.Manage manage ? sendOwn(manage) : send(call), Runnable::run);
    }

    private String sendOwn(Call.Manage call) {
        if (call.kind() == ObjectKind.HOOK) {
            throw PbsError.INVALID_REQUEST
                    .saying("hooks do not run in a simulation")
                    .advising("leave them out");
        }
        boolean wasMadeUp = call.verb() != Verb.SET && madeUp.remove(new Name(call.kind(), call.name()));
        if (wasMadeUp && call.verb() == Verb.CREATE) {
            return call.settings().isEmpty()
                    ? ""
                    : send(new Call.Manage(Verb.SET, call.kind(), call.name(), call.settings()));
        }
        return send(call);
    }

    @Override
    public Listing query(Query query) {
        return model.query(query, VirtualCluster.ROOT);
    }

    @Override
    public Status awaitJob(String job, String states, Duration wait) {
        throw PbsError.UNKNOWN_JOB.exception();
    }

    @Override
    public List<TraceLine> trace(String job) {
        throw PbsError.UNKNOWN_JOB.exception();
    }

    @Override
    public void close() {}
}
