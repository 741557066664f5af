package org.millrace.tools.pbsimport;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.call.Call;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsException;

/** Makes the planned changes. If the cluster refuses one after all, as for a busy node, it takes back the others. */
final class Application {
    private static final int NODES_AT_ONCE = 64;

    private final Ifl pbs;
    private final Findings findings;
    private final Deque<Call> undoing = new ArrayDeque<>();

    Application(Ifl pbs, Findings findings) {
        this.pbs = pbs;
        this.findings = findings;
    }

    /** A refusal ends up among the findings. What is thrown leaves the import half made. */
    void make(List<Change> changes) {
        List<Change> nodes = ofKind(changes, ObjectKind.NODE);
        // Hooks come first, so that no queue opens without them. Together they could be too large for one request.
        ofKind(changes, ObjectKind.HOOK).forEach(hook -> makeEach(List.of(hook)));
        makeTogether(changes.stream()
                .filter(change -> change.source().kind() != ObjectKind.NODE
                        && change.source().kind() != ObjectKind.HOOK)
                .toList());
        for (int start = 0; start < nodes.size(); start += NODES_AT_ONCE) {
            makeEach(nodes.subList(start, Math.min(nodes.size(), start + NODES_AT_ONCE)));
        }
        if (hasFailed()) {
            undoing.forEach(pbs::call);
        }
    }

    private void makeTogether(List<Change> changes) {
        if (hasFailed()) {
            return;
        }
        try {
            pbs.call(new Call.ManageAll(changes.stream().map(Change::forward).toList()));
            List<Call.Manage> backward =
                    new ArrayList<>(changes.stream().map(Change::backward).toList());
            Collections.reverse(backward);
            undoing.push(new Call.ManageAll(backward));
        } catch (PbsException refusal) {
            findings.fault(describe(refusal));
        }
    }

    private void makeEach(List<Change> changes) {
        if (hasFailed()) {
            return;
        }
        List<CompletableFuture<String>> answers =
                changes.stream().map(change -> pbs.callAsync(change.forward())).toList();
        for (int index = 0; index < changes.size(); index++) {
            Change change = changes.get(index);
            try {
                Ifl.await(answers.get(index));
                undoing.push(change.backward());
            } catch (PbsException refusal) {
                findings.fault(change.source().place(), change.source().title() + ": " + describe(refusal));
            }
        }
    }

    private boolean hasFailed() {
        return !findings.faults().isEmpty();
    }

    private static String describe(PbsException refusal) {
        if (refusal.error().isOutage()) {
            throw refusal;
        }
        return Findings.describe(refusal);
    }

    private static List<Change> ofKind(List<Change> changes, ObjectKind kind) {
        return changes.stream().filter(change -> change.source().kind() == kind).toList();
    }
}
