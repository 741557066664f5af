package org.millrace.agent.launch;

import java.util.List;
import org.millrace.agent.spool.RunFiles;
import org.millrace.agent.spool.Words;
import org.millrace.model.job.StagedFiles;
import org.millrace.model.job.StagedFiles.Entry;

/** The commands that copy a job's files in and out. */
public final class Staging {
    private static final OwnerScript SCRIPT = OwnerScript.named("staging");

    private Staging() {}

    static void addTo(Words plan, Job job, RemoteFiles hosts, RunFiles files) {
        plan.add("copy_command", hosts.copyCommand());
        List<Entry> incoming = entries(job, "stagein");
        if (!incoming.isEmpty()) {
            plan.addEach("stage_in", command("in", plan, files));
            incoming.forEach(
                    entry -> plan.addEach("stage_in", List.of(remote(job, hosts, entry), job.expand(entry.local()))));
        }
        entries(job, "stageout")
                .forEach(entry ->
                        plan.addEach("stage_out", List.of(job.expand(entry.local()), remote(job, hosts, entry))));
    }

    /** The command that empties {@code TMPDIR} and removes what was staged in, after staging out if asked to. */
    public static List<String> afterwards(Words plan, RunFiles files, boolean stageOut) {
        List<String> command = command("out", plan, files);
        command.add(files.temporaryFolder().toString());
        if (stageOut) {
            command.addAll(plan.all("stage_out"));
        }
        return command;
    }

    /** The command that only empties {@code TMPDIR}. What was staged in may hold results that are not out yet. */
    public static List<String> afterGivingUp(RunFiles files) {
        return SCRIPT.command(
                "out", "", "/dev/null", "/", files.temporaryFolder().toString());
    }

    private static List<String> command(String direction, Words plan, RunFiles files) {
        return SCRIPT.command(
                direction,
                plan.first("copy_command").orElse(""),
                files.stagedList().toString(),
                plan.first("folder").orElse("/"));
    }

    private static List<Entry> entries(Job job, String attribute) {
        return job.attribute(attribute)
                .map(text -> StagedFiles.parse(attribute, text).entries())
                .orElse(List.of());
    }

    private static String remote(Job job, RemoteFiles hosts, Entry entry) {
        return hosts.locate(entry.host(), job.path(entry.host() + ":" + entry.remote()));
    }
}
