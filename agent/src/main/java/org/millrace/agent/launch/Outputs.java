package org.millrace.agent.launch;

import java.util.List;
import org.millrace.agent.spool.JobStream;
import org.millrace.agent.spool.RunFiles;
import org.millrace.agent.spool.Words;

/** Where a job's standard output and error go. */
final class Outputs {
    private final Job job;

    Outputs(Job job) {
        this.job = job;
    }

    /** The streams that have a file of their own. */
    List<JobStream> streams() {
        return switch (job.attribute("Join_Path").orElse("n")) {
            case "oe" -> List.of(JobStream.OUT);
            case "eo" -> List.of(JobStream.ERR);
            default -> List.of(JobStream.OUT, JobStream.ERR);
        };
    }

    void addTo(Words plan, RunFiles files) {
        List<JobStream> streams = streams();
        plan.add("stdout", streams.get(0).key());
        plan.add("stderr", streams.get(streams.size() - 1).key());
        // A later run adds to a file that it writes directly, so that the earlier run's output is not lost.
        if (job.launch().id().version() <= 1) {
            plan.add("afresh", true);
        }
        streams.forEach(stream -> addTo(plan, files, stream));
    }

    private void addTo(Words plan, RunFiles files, JobStream stream) {
        String keep = job.attribute("Keep_Files").orElse("n");
        boolean kept = keep.contains(stream.letter()) || keep.equals("d");
        String path = job.attribute(stream.pathAttribute())
                .filter(asked -> !kept || keep.contains("d"))
                .map(job::path)
                .orElse(job.account().home() + "/" + defaultName(stream));
        plan.add(stream.key() + ".spool", files.output(stream));
        plan.add(stream.key() + ".path", path);
        plan.add(stream.key() + ".name", job.fullId() + "." + stream.suffix());
        if (kept || path.equals("/dev/null")) {
            plan.add(stream.key() + ".direct", true);
        }
        if (job.attribute("Remove_Files").orElse("").contains(stream.letter())) {
            plan.add(stream.key() + ".remove", true);
        }
    }

    private String defaultName(JobStream stream) {
        return job.name() + "." + stream.letter() + job.id().number()
                + (job.id().isSubjob() ? "." + job.id().index() : "");
    }
}
