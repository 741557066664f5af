package org.millrace.agent.launch;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import org.millrace.agent.spool.RunFiles;
import org.millrace.model.alternative.Alternatives;
import org.millrace.schemas.run.Launch;

/** The variables that a job starts with. None comes from the agent's own environment. */
record JobEnvironment(Path millraceHome, Path binFolder) {
    private static final String DEFAULT_PATH = "/usr/local/bin:/usr/bin:/bin";

    /** Set for some jobs only, so a job submitted from inside another with -V must not inherit them. */
    private static final Set<String> NEVER_INHERITED = Set.of(
            "PBS_ARRAY_ID",
            "PBS_ARRAY_INDEX",
            "PBS_ARRAYID",
            "PBS_ACCOUNT",
            "PBS_ALTERNATIVE",
            "PBS_MOMPORT",
            "PBS_VNODENUM");

    SortedMap<String, String> of(Job job, Placement placement, RunFiles files) {
        Launch launch = job.launch();
        SortedMap<String, String> variables = new TreeMap<>(launch.payload().environment());
        variables.keySet().removeAll(NEVER_INHERITED);
        variables.put("HOME", job.account().home());
        variables.put("USER", job.account().user());
        variables.put("LOGNAME", job.account().user());
        variables.put("SHELL", Invocation.shell(job));
        variables.put("PATH", path(job));
        variables.put("TMPDIR", files.temporaryFolder().toString());
        variables.put("MILLRACE_HOME", millraceHome.toAbsolutePath().toString());

        variables.compute("ENVIRONMENT", (name, inherited) -> job.isInteractive() ? null : "BATCH");
        variables.put("PBS_ENVIRONMENT", job.isInteractive() ? "PBS_INTERACTIVE" : "PBS_BATCH");
        variables.put("PBS_JOBID", job.fullId());
        variables.put("PBS_JOBNAME", job.name());
        variables.put("PBS_JOBDIR", job.startFolder());
        variables.put(
                "PBS_JOBCOOKIE", UUID.randomUUID().toString().replace("-", "").toUpperCase(Locale.ROOT));
        variables.put("PBS_RUN_VERSION", Integer.toString(launch.id().version()));
        variables.put("PBS_QUEUE", launch.queue());
        variables.put("PBS_O_QUEUE", launch.submitQueue());
        variables.put("PBS_O_HOST", launch.owner().host());
        job.attribute("Account_Name").ifPresent(account -> variables.put("PBS_ACCOUNT", account));
        job.attribute(Alternatives.SELECTED).ifPresent(number -> variables.put("PBS_ALTERNATIVE", number));
        if (job.id().isSubjob()) {
            variables.put("PBS_ARRAY_ID", job.id().parent().at(launch.serverName()));
            variables.put("PBS_ARRAY_INDEX", String.valueOf(job.id().index()));
            variables.put("PBS_ARRAYID", String.valueOf(job.id().index()));
        }

        variables.put("PBS_NODEFILE", files.nodeFile().toString());
        variables.put("PBS_NODENUM", "0");
        variables.put("PBS_TASKNUM", "1");
        variables.put("PBS_NP", Long.toString(placement.totalCpus()));
        variables.put("PBS_NUM_NODES", Long.toString(placement.hostCount()));
        variables.put("PBS_NUM_PPN", Long.toString(placement.firstChunkCpus()));
        variables.put("NCPUS", Long.toString(placement.threads()));
        variables.put("OMP_NUM_THREADS", Long.toString(placement.threads()));
        variables.put("CUDA_VISIBLE_DEVICES", placement.gpus());
        return variables;
    }

    private String path(Job job) {
        String path = job.submittedVariable("PATH")
                .or(() -> job.submittedVariable("PBS_O_PATH"))
                .filter(submitted -> !submitted.isEmpty())
                .orElse(DEFAULT_PATH);
        String commands = binFolder.toAbsolutePath().toString();
        return List.of(path.split(":")).contains(commands) ? path : path + ":" + commands;
    }
}
