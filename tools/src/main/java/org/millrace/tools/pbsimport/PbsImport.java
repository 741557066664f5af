package org.millrace.tools.pbsimport;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.millrace.ifl.Ifl;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.server.instance.Instance;
import org.millrace.tools.pbs.qmgr.Dump;
import org.millrace.tools.pbs.status.layout.Printable;

/** One import of an OpenPBS configuration, from reading to reporting. */
public final class PbsImport {
    private static final int MOST_FAULTS_SHOWN = 50;

    private final Findings findings = new Findings();
    private final Printout printout = new Printout(findings);
    private final PrintWriter out;
    private final PrintWriter err;

    public PbsImport(PrintWriter out, PrintWriter err) {
        this.out = out;
        this.err = err;
    }

    /** @param file what messages call the text */
    public void read(String file, String text) {
        printout.read(file, text);
    }

    /** Returns the exit status. */
    public int run(Ifl pbs, boolean dryRun, OptionalLong firstJobId) {
        if (printout.objects().isEmpty() && findings.faults().isEmpty()) {
            findings.fault("the input has no directives; give it what `qmgr -c 'print server'` prints");
            return fail();
        }
        List<Change> changes;
        try {
            changes = new Planner(withServerSettings(firstJobId), cluster(pbs, dryRun), findings).plan();
        } catch (PbsException refusal) {
            findings.fault(
                    refusal.error() == PbsError.HOOK_ERROR
                            ? "only root or the account that runs the server may import"
                            : Findings.describe(refusal));
            return fail();
        }
        findings.warnings().forEach(warning -> say("warning: " + warning));
        if (!findings.faults().isEmpty()) {
            return fail();
        }
        if (dryRun) {
            changes.stream().map(Change::forward).flatMap(Dump::directives).forEach(out::println);
            return 0;
        }
        return apply(changes, pbs);
    }

    private int apply(List<Change> changes, Ifl pbs) {
        try {
            new Application(pbs, findings).make(changes);
        } catch (PbsException failure) {
            findings.faults().forEach(this::say);
            say(Findings.describe(failure));
            say("the import is only partly made; run it again to finish it");
            return 1;
        }
        if (!findings.faults().isEmpty()) {
            return fail();
        }
        Map<ObjectKind, Long> counts = changes.stream()
                .collect(Collectors.groupingBy(
                        change -> change.source().kind(), LinkedHashMap::new, Collectors.counting()));
        out.println(counts.entrySet().stream()
                .map(count -> counted(count.getKey(), count.getValue()))
                .collect(Collectors.joining(", ", "Imported ", ".")));
        return 0;
    }

    private static String counted(ObjectKind kind, long count) {
        return kind == ObjectKind.SERVER
                ? "the server's settings"
                : count + " " + kind.attributes().noun() + (count == 1 ? "" : "s");
    }

    private ClusterNow cluster(Ifl pbs, boolean dryRun) {
        try {
            return ClusterNow.read(pbs);
        } catch (PbsException failure) {
            if (!dryRun || failure.error() != PbsError.NO_SERVER) {
                throw failure;
            }
            findings.warn("no cluster is running, so this is what a new one would get");
            return Rehearsal.newCluster(Instance.localHost());
        }
    }

    /** Adds what OpenPBS does without being told. */
    private List<PrintedObject> withServerSettings(OptionalLong firstJobId) {
        List<Setting> implied = new ArrayList<>(List.of(Setting.set("job_login_shell", "True")));
        firstJobId.ifPresent(number -> implied.add(Setting.set("first_job_id", Long.toString(number))));
        for (PrintedObject object : printout.objects()) {
            // Only a whole `print server` has this attribute, so what it leaves out is unset.
            if (object.kind() == ObjectKind.SERVER
                    && object.last("max_job_sequence_id").isPresent()
                    && object.last("query_other_jobs").isEmpty()) {
                implied.add(Setting.set("query_other_jobs", "False"));
            }
        }
        printout.add(new Place("the command", 1), ObjectKind.SERVER, "", implied);
        return printout.objects();
    }

    private int fail() {
        List<String> faults = findings.faults();
        faults.stream().limit(MOST_FAULTS_SHOWN).forEach(this::say);
        say((faults.size() > MOST_FAULTS_SHOWN ? "and " + (faults.size() - MOST_FAULTS_SHOWN) + " more faults; " : "")
                + "nothing was imported");
        return 1;
    }

    private void say(String message) {
        err.println("millrace: " + Printable.line(message));
    }
}
