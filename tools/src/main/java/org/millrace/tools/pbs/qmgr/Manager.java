package org.millrace.tools.pbs.qmgr;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.call.Call;
import org.millrace.model.attribute.AttributeDef;
import org.millrace.model.attribute.EntityLimits;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Verb;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.Invocation;
import org.millrace.tools.pbs.control.Pipeline;

/** Carries out directives against the cluster. One that names several objects acts on each independently. */
final class Manager {
    private static final Set<PbsError> EXISTS = Set.of(PbsError.QUEUE_EXISTS, PbsError.NODE_EXISTS);
    private static final Map<Kind, PbsError> UNKNOWN = Map.of(
            Kind.QUEUE, PbsError.UNKNOWN_QUEUE,
            Kind.NODE, PbsError.UNKNOWN_NODE,
            Kind.RESOURCE, PbsError.UNKNOWN_RESOURCE);

    private final Ifl pbs;
    private final Caller caller;
    private final Complaints complaints;
    private final Targets targets;
    private final boolean loading;

    /** @param loading the directives are a script, which may be one that {@code print} wrote for another cluster */
    Manager(Ifl pbs, Caller caller, Complaints complaints, boolean loading) {
        this.pbs = pbs;
        this.caller = caller;
        this.complaints = complaints;
        this.targets = new Targets(pbs);
        this.loading = loading;
    }

    void change(Directive.Change change) {
        if (change.verb() == Verb.CREATE && change.names().stream().anyMatch(name -> name.startsWith("@"))) {
            throw BadDirective.syntax("name the new " + change.kind().word());
        }
        change.settings().forEach(setting -> checkLimits(change.kind(), setting));
        Pipeline pipeline = new Pipeline(pbs);
        for (String name : targets.resolve(change.kind(), change.names())) {
            pipeline.send(
                    () -> new Call.Manage(change.verb(), change.kind().objectKind, name, change.settings()),
                    refusal -> {
                        if (!isAlreadyDone(change, refusal)) {
                            refused(change.kind(), name, refusal, Invocation.exitStatus(refusal.error()));
                        }
                    });
        }
        pipeline.drain();
    }

    void show(Directive.Show show) {
        for (Listing.Missing missing : new Listings(pbs, targets, caller.out()).show(show)) {
            refused(show.kind(), missing.name(), notFound(missing), BadDirective.GENERAL_STATUS);
        }
    }

    void activate(Directive.Activate activate) {
        Kind kind = activate.kind();
        if (!activate.names().isEmpty()) {
            targets.activate(kind, activate.names());
            return;
        }
        caller.out().println("Active " + kind.plural() + ":");
        (kind == Kind.SERVER ? List.of(targets.serverName()) : targets.active(kind)).forEach(caller.out()::println);
    }

    void transfer(Directive.Transfer transfer, Optional<String> inline) {
        HookFiles files = new HookFiles(caller);
        List<String> hook = List.of(transfer.hook());
        if (transfer.inwards()) {
            change(new Directive.Change(Verb.SET, Kind.HOOK, hook, files.importing(transfer, inline)));
            return;
        }
        Listing listing = pbs.query(Query.all(ObjectKind.HOOK)
                .named(List.of(transfer.hook().split("@", 2)[0]))
                .showing(List.of(transfer.content().attribute, "script_type")));
        listing.found().forEach(found -> files.export(transfer, found));
        listing.missing()
                .forEach(missing -> refused(Kind.HOOK, missing.name(), notFound(missing), BadDirective.GENERAL_STATUS));
    }

    /** PBS counts the brackets of a limit as syntax, so a malformed one has that exit status. */
    private static void checkLimits(Kind kind, Setting setting) {
        if (kind.table()
                .find(setting.attribute())
                .filter(AttributeDef::holdsLimits)
                .isPresent()) {
            try {
                EntityLimits.parse(setting.value());
            } catch (PbsException malformed) {
                throw BadDirective.syntax(malformed.advice());
            }
        }
    }

    /** Every cluster starts with a queue and with nodes, so a script that only asks for them to exist has its wish. */
    private boolean isAlreadyDone(Directive.Change change, PbsException refusal) {
        return loading
                && EXISTS.contains(refusal.error())
                && change.settings().stream()
                        .allMatch(setting -> setting.attribute().equals("Mom"));
    }

    private void refused(Kind kind, String name, PbsException refusal, int status) {
        boolean misnamed =
                refusal.error() == UNKNOWN.get(kind) && refusal.advice().isEmpty();
        complaints.add(name, misnamed ? refusal.advising(targets.nearest(kind, name)) : refusal, status);
    }

    private static PbsException notFound(Listing.Missing missing) {
        PbsError error = missing.error();
        return error == PbsError.HOOK_ERROR ? error.saying("hook not found") : error.exception();
    }
}
