package org.millrace.agent.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.millrace.agent.spool.RunFiles;
import org.millrace.agent.spool.Words;
import org.millrace.model.job.StagedFiles;
import org.millrace.model.job.StagedFiles.Entry;

/** The commands that copy a job's files in and out. Hosts share a file system, so a remote path is a local one. */
public final class Staging {
    private static final String SCRIPT = readScript();

    private Staging() {}

    static void addTo(Words plan, Job job, RunFiles files) {
        List<Entry> incoming = entries(job, "stagein");
        if (!incoming.isEmpty()) {
            plan.addEach("stage_in", command("in", files, job.startFolder()));
            incoming.forEach(entry -> plan.addEach("stage_in", List.of(remote(job, entry), job.expand(entry.local()))));
        }
        entries(job, "stageout")
                .forEach(entry -> plan.addEach("stage_out", List.of(job.expand(entry.local()), remote(job, entry))));
    }

    /** The command that empties {@code TMPDIR} and removes what was staged in, after staging out if asked to. */
    public static List<String> afterwards(Words plan, RunFiles files, boolean stageOut) {
        List<String> command =
                new ArrayList<>(command("out", files, plan.first("folder").orElse("/")));
        command.add(files.temporaryFolder().toString());
        if (stageOut) {
            command.addAll(plan.all("stage_out"));
        }
        return command;
    }

    private static List<String> command(String direction, RunFiles files, String folder) {
        return List.of(
                "/bin/sh",
                "-c",
                SCRIPT,
                "staging",
                direction,
                files.stagedList().toString(),
                folder);
    }

    private static List<Entry> entries(Job job, String attribute) {
        return job.attribute(attribute)
                .map(text -> StagedFiles.parse(attribute, text).entries())
                .orElse(List.of());
    }

    private static String remote(Job job, Entry entry) {
        return job.path(entry.host() + ":" + entry.remote());
    }

    private static String readScript() {
        try (InputStream script = Staging.class.getResourceAsStream("staging.sh")) {
            return new String(Objects.requireNonNull(script).readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
