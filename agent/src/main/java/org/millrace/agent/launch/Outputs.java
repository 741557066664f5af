package org.millrace.agent.launch;

import java.util.List;
import org.millrace.agent.spool.JobStream;
import org.millrace.agent.spool.RunFiles;
import org.millrace.agent.spool.Words;

/** Where a job's standard output and error go. */
final class Outputs {
    private static final OwnerScript SENDING = OwnerScript.named("sending");

    private final Job job;
    private final RemoteFiles hosts;

    Outputs(Job job, RemoteFiles hosts) {
        this.job = job;
        this.hosts = hosts;
    }

    /** The streams that have a file of their own. */
    List<JobStream> streams() {
        if (job.isSister() || job.isInteractive()) {
            return List.of();
        }
        return switch (job.attribute("Join_Path").orElse("n")) {
            case "oe" -> List.of(JobStream.OUT);
            case "eo" -> List.of(JobStream.ERR);
            default -> List.of(JobStream.OUT, JobStream.ERR);
        };
    }

    void addTo(Words plan, RunFiles files) {
        List<JobStream> streams = streams();
        if (streams.isEmpty()) {
            plan.add("stdout", "none").add("stderr", "none").add("none.spool", "/dev/null");
            return;
        }
        plan.add("stdout", streams.get(0).key());
        plan.add("stderr", streams.get(streams.size() - 1).key());
        // A later run adds to a file that it writes directly, so that the earlier run's output is not lost.
        if (job.launch().id().version() <= 1) {
            plan.add("afresh", true);
        }
        streams.forEach(stream -> addTo(plan, files, stream));
    }

    private void addTo(Words plan, RunFiles files, JobStream stream) {
        String path = destination(stream);
        plan.add(stream.key() + ".spool", files.output(stream));
        plan.add(stream.key() + ".path", path);
        plan.add(stream.key() + ".name", nameInFolder(stream));
        if (RemoteFiles.isRemote(path)) {
            plan.addEach(stream.key() + ".send", sending(files, stream, path));
        } else if (isKept(stream) || path.equals("/dev/null")) {
            plan.add(stream.key() + ".direct", true);
        }
        if (job.attribute("Remove_Files").orElse("").contains(stream.letter())) {
            plan.add(stream.key() + ".remove", true);
        }
    }

    private String keep() {
        return job.attribute("Keep_Files").orElse("n");
    }

    private boolean isKept(JobStream stream) {
        return keep().contains(stream.letter()) || keep().equals("d");
    }

    private String destination(JobStream stream) {
        return job.attribute(stream.pathAttribute())
                .filter(asked -> !isKept(stream) || keep().contains("d"))
                .map(asked -> hosts.locate(Job.hostOf(asked), job.path(asked)))
                .orElse(job.account().home() + "/" + defaultName(stream));
    }

    private List<String> sending(RunFiles files, JobStream stream, String target) {
        List<String> command = SENDING.command(
                hosts.copyCommand(),
                files.temporaryFolder().toString(),
                files.output(stream).toString(),
                nameInFolder(stream),
                target);
        boolean mayBeOneFile = streams().size() > 1
                && !target.endsWith("/")
                && destination(JobStream.OUT).equals(destination(JobStream.ERR));
        if (mayBeOneFile) {
            streams().forEach(each -> command.add(files.output(each).toString()));
        }
        return command;
    }

    private String nameInFolder(JobStream stream) {
        return job.fullId() + "." + stream.suffix();
    }

    private String defaultName(JobStream stream) {
        return job.name() + "." + stream.letter() + job.id().number()
                + (job.id().isSubjob() ? "." + job.id().index() : "");
    }
}
