package org.millrace.tools.schedconfig;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.call.Call;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.policy.Scheds;
import org.millrace.model.status.Status;
import org.millrace.tools.pbs.qmgr.Dump;
import org.millrace.tools.pbs.status.layout.Printable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code millrace import-sched-config}. */
@Command(
        name = "import-sched-config",
        description = {
            "Turn OpenPBS's scheduler files into settings, policies and time windows.",
            "All of it is imported or none. Keys that Millrace lacks are named and skipped."
        },
        footer = {"%nExample:", "  millrace import-sched-config --dry-run /var/spool/pbs/sched_priv"})
public final class ImportCommand implements Callable<Integer> {
    @Spec
    @Nullable
    CommandSpec spec;

    @Option(names = "--sched", paramLabel = "NAME", description = "The sched to set up, instead of default.")
    String sched = Scheds.DEFAULT;

    @Option(names = "--dry-run", description = "Only print the qmgr directives.")
    boolean dryRun;

    @Parameters(
            paramLabel = "PATH",
            description =
                    "A sched_config, or a folder with one and any of holidays, dedicated_time and resource_group.")
    Path path = Path.of("");

    @Override
    public Integer call() throws IOException {
        CommandLine command = Objects.requireNonNull(spec).commandLine();
        try {
            run(command.getOut(), command.getErr());
            return 0;
        } catch (PbsException refusal) {
            String advice = refusal.advice().isEmpty() ? "" : "; " + refusal.advice();
            command.getErr().println("millrace: " + Printable.line(refusal.getMessage() + advice));
            return 1;
        }
    }

    private void run(PrintWriter out, PrintWriter err) throws IOException {
        SchedFiles files = SchedFiles.read(path, warning -> err.println("millrace: " + warning));
        try (Ifl pbs = Ifl.connect()) {
            List<Call.Manage> changes = ImportPlan.of(sched, files, kind -> existing(pbs, kind));
            if (dryRun) {
                changes.stream().flatMap(Dump::directives).forEach(out::println);
            } else {
                pbs.call(new Call.ManageAll(changes));
            }
        }
        out.flush();
    }

    /** With no cluster to look at, a dry run is for a new one. */
    private List<Status> existing(Ifl pbs, ObjectKind kind) {
        try {
            return pbs.status(kind);
        } catch (PbsException failure) {
            if (dryRun && failure.error() == PbsError.NO_SERVER) {
                return List.of();
            }
            throw failure;
        }
    }
}
