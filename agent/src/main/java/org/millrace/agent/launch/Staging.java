package org.millrace.agent.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.millrace.agent.spool.RunFiles;
import org.millrace.agent.spool.Words;

/** The commands that copy a job's files in and out. Hosts share a file system, so a remote path is a local one. */
public final class Staging {
    private static final String SCRIPT = readScript();
    private static final Pattern ENTRY = Pattern.compile("(.+?)@[^@:/]*:(.+)", Pattern.DOTALL);
    private static final Pattern UNESCAPED_COMMA = Pattern.compile("(?<!\\\\),");

    private Staging() {}

    private record Entry(String local, String remote) {}

    static void addTo(Words plan, Job job, RunFiles files) throws StartRefused {
        List<Entry> incoming = entries(job, "stagein");
        if (!incoming.isEmpty()) {
            plan.addEach("stage_in", command("in", files, job.startFolder()));
            incoming.forEach(entry -> plan.add("stage_in", entry.remote()).add("stage_in", entry.local()));
        }
        entries(job, "stageout")
                .forEach(entry -> plan.add("stage_out", entry.local()).add("stage_out", entry.remote()));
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

    private static List<Entry> entries(Job job, String attribute) throws StartRefused {
        List<Entry> entries = new ArrayList<>();
        for (String text : job.attribute(attribute).map(UNESCAPED_COMMA::split).orElse(new String[0])) {
            Matcher entry = ENTRY.matcher(text.strip().replace("\\,", ","));
            if (!entry.matches()) {
                throw new StartRefused(attribute + " " + text + " is not of the form local@host:remote");
            }
            entries.add(new Entry(job.expand(entry.group(1)), job.path(":" + entry.group(2))));
        }
        return entries;
    }

    private static String readScript() {
        try (InputStream script = Staging.class.getResourceAsStream("staging.sh")) {
            return new String(Objects.requireNonNull(script).readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
