package org.millrace.agent.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import org.millrace.agent.spool.RunFiles;
import org.millrace.agent.spool.Words;
import org.millrace.agent.usage.Cgroups;
import org.millrace.agent.usage.CpuSets;
import org.millrace.model.request.Place;
import org.millrace.schemas.run.Launch;
import org.millrace.schemas.run.ListedRun;

/** Writes all that a shepherd needs to start a run: the job's folder and the plan. It opens no path of the user's. */
public final class Preparation {
    private static final String DEFAULT_UMASK = "077";

    private final String host;
    private final Accounts accounts = new Accounts();
    private final JobEnvironment environment;
    private final RemoteFiles remoteFiles;
    private final Cgroups cgroups;
    private final CpuSets cpus;

    public Preparation(
            String host, Path millraceHome, Path binFolder, RemoteFiles remoteFiles, Cgroups cgroups, CpuSets cpus) {
        this.host = host;
        this.environment = new JobEnvironment(millraceHome, binFolder);
        this.remoteFiles = remoteFiles;
        this.cgroups = cgroups;
        this.cpus = cpus;
    }

    /** @param orders what the shepherd follows until it is given others, less its processors */
    public void prepare(Launch launch, ListedRun listed, Words orders, RunFiles files, Program.Screen screen)
            throws IOException, StartRefused {
        Account account = accounts.find(launch.owner().user(), Job.forHost(launch, host, "group_list"));
        Job job = new Job(launch, host, account);
        Placement placement = new Placement(launch, host);
        if (!placement.hasChunksHere()) {
            throw new StartRefused("the job has released this host");
        }

        Words plan = new Words().addAll(orders);
        plan.add("uid", account.uid()).add("gid", account.gid()).addEach("group", account.groups());
        plan.add("umask", umask(job));
        plan.add("folder", job.startFolder());
        if (job.attribute("work_dir").isEmpty()) {
            job.submittedVariable("PBS_O_WORKDIR").ifPresent(folder -> plan.add("fallback_folder", folder));
        }
        Map<Path, byte[]> content = new LinkedHashMap<>();
        content.put(files.nodeFile(), placement.nodeFile().getBytes(UTF_8));
        Outputs outputs = new Outputs(job, remoteFiles);
        outputs.addTo(plan, files);
        outputs.streams().forEach(stream -> content.put(files.output(stream), new byte[0]));
        SortedMap<String, String> variables = environment.of(job, placement, files);
        if (job.isSister()) {
            variables.forEach((name, value) -> plan.add("env", name + "=" + value));
        } else {
            Staging.addTo(plan, job, remoteFiles, files);
            addProgram(plan, job, files, variables, screen);
            content.put(files.script(), launch.payload().script());
        }
        if (plan.has("stage_in")) {
            content.put(files.stagedList(), new byte[0]);
        }
        files.createJobFolder(content, account.uid(), account.gid());

        List<Integer> own = cpus.take(files.name(), isExclusive(launch) ? 0 : placement.cpusHere());
        plan.addEach("cpu", own);
        cgroups.create(files.name(), listed.limits(), own).ifPresent(members -> plan.add("cgroup", members));
        files.writePlan(plan);
    }

    private void addProgram(
            Words plan, Job job, RunFiles files, SortedMap<String, String> variables, Program.Screen screen)
            throws StartRefused {
        Invocation invocation = Invocation.of(job, files.script(), environment.binFolder());
        Program program = screen.screen(new Program(invocation.program(), invocation.arguments(), variables));
        program.addTo(plan);
        if (!program.environment().equals(variables)) {
            TaskPlan.addOwnEnvironment(plan, variables);
        }
        if (invocation.chosenByJob()) {
            plan.add("own_program", true);
        }
        if (job.isInteractive()) {
            plan.add("terminal", true);
        }
    }

    /** After the run has released some of its vnodes.  */
    public void renewNodeFile(Launch launch, RunFiles files) throws IOException {
        try {
            files.replaceNodeFile(new Placement(launch, host).nodeFile());
        } catch (StartRefused tooLong) {
            throw new IOException(tooLong);
        }
    }

    /** Whoever asks for whole nodes means to use them, whatever their {@code ncpus}. */
    private static boolean isExclusive(Launch launch) {
        Place.Sharing sharing = launch.request().place().sharing();
        return sharing == Place.Sharing.EXCL || sharing == Place.Sharing.EXCLHOST;
    }

    private static int umask(Job job) throws StartRefused {
        String octal = job.attribute("umask").orElse(DEFAULT_UMASK);
        if (!octal.matches("0*[0-7]{1,3}")) {
            throw new StartRefused("umask " + octal + " is not an octal mode");
        }
        return Integer.parseInt(octal, 8);
    }
}
