package org.millrace.agent.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.millrace.agent.spool.RunFiles;
import org.millrace.agent.spool.Words;
import org.millrace.agent.usage.Cgroups;
import org.millrace.schemas.run.Launch;
import org.millrace.schemas.run.ListedRun;

/** Writes all that a shepherd needs to start a run: the job's folder and the plan. It opens no path of the user's. */
public final class Preparation {
    private static final String DEFAULT_UMASK = "077";

    private final Accounts accounts = new Accounts();
    private final JobEnvironment environment;
    private final RemoteFiles remoteFiles;
    private final Cgroups cgroups;

    public Preparation(Path millraceHome, Path binFolder, RemoteFiles remoteFiles, Cgroups cgroups) {
        this.environment = new JobEnvironment(millraceHome, binFolder);
        this.remoteFiles = remoteFiles;
        this.cgroups = cgroups;
    }

    /** @param orders what the shepherd follows until it is given others */
    public void prepare(Launch launch, ListedRun listed, Words orders, RunFiles files)
            throws IOException, StartRefused {
        Account account = accounts.find(launch.owner().user(), Job.forThisHost(launch, "group_list"));
        Job job = new Job(launch, account);
        Placement placement = new Placement(launch);
        Outputs outputs = new Outputs(job, remoteFiles);

        Words plan = new Words().addAll(orders);
        plan.add("uid", account.uid()).add("gid", account.gid()).addEach("group", account.groups());
        plan.add("umask", umask(job));
        plan.add("folder", job.startFolder());
        if (job.attribute("work_dir").isEmpty()) {
            job.submittedVariable("PBS_O_WORKDIR").ifPresent(folder -> plan.add("fallback_folder", folder));
        }
        outputs.addTo(plan, files);
        Staging.addTo(plan, job, remoteFiles, files);
        Invocation invocation = Invocation.of(job, files.script(), environment.binFolder());
        plan.add("program", invocation.program()).addEach("arg", invocation.arguments());
        if (invocation.chosenByJob()) {
            plan.add("own_program", true);
        }
        environment.of(job, placement, files).forEach((name, value) -> plan.add("env", name + "=" + value));

        Map<Path, byte[]> content = new LinkedHashMap<>();
        content.put(files.script(), launch.payload().script());
        content.put(files.nodeFile(), placement.nodeFile().getBytes(UTF_8));
        outputs.streams().forEach(stream -> content.put(files.output(stream), new byte[0]));
        if (plan.has("stage_in")) {
            content.put(files.stagedList(), new byte[0]);
        }
        files.createJobFolder(content, account.uid(), account.gid());
        cgroups.create(files.name(), listed.limits()).ifPresent(members -> plan.add("cgroup", members));
        files.writePlan(plan);
    }

    private static int umask(Job job) throws StartRefused {
        String octal = job.attribute("umask").orElse(DEFAULT_UMASK);
        if (!octal.matches("0*[0-7]{1,3}")) {
            throw new StartRefused("umask " + octal + " is not an octal mode");
        }
        return Integer.parseInt(octal, 8);
    }
}
