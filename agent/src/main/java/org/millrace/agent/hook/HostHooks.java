package org.millrace.agent.hook;

import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.millrace.agent.launch.Program;
import org.millrace.agent.launch.StartRefused;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.HookEvent;
import org.millrace.model.resource.Durations;
import org.millrace.model.resource.Size;
import org.millrace.schemas.run.HookRunner;
import org.millrace.schemas.run.Launch;
import org.millrace.schemas.run.Lookup;
import org.millrace.schemas.run.NodeHooks;
import org.millrace.schemas.run.RunEnd;
import org.millrace.schemas.run.RunId;

/** The hooks that a host has at one time. Each method that runs some returns when they have ended. */
public final class HostHooks {
    private static final String VARIABLE = "Variable_List.";
    private static final Set<HookEvent> OF_JOBS = EnumSet.range(HookEvent.EXECJOB_BEGIN, HookEvent.EXECJOB_END);

    private final HookServer server;
    private final NodeHooks all;
    private final HookChain chain;
    private final Map<HookEvent, List<ConfigObject>> byEvent = new EnumMap<>(HookEvent.class);

    public HostHooks(String host, HookRunner runner, HookServer server, NodeHooks all) {
        this.server = server;
        this.all = all;
        this.chain = new HookChain(host, runner, server, all);
        for (HookEvent event : HookEvent.values()) {
            byEvent.put(event, event.hooksAmong(all.hooks()));
        }
        byEvent.values().removeIf(List::isEmpty);
    }

    public boolean has(HookEvent event) {
        return byEvent.containsKey(event);
    }

    public boolean hasAnyForJobs() {
        return !Collections.disjoint(byEvent.keySet(), OF_JOBS);
    }

    public List<ConfigObject> of(HookEvent event) {
        return byEvent.getOrDefault(event, List.of());
    }

    /** Returns whether they took a vnode offline. */
    public boolean runAtStartup() {
        return chain.run(HookEvent.EXECHOST_STARTUP, of(HookEvent.EXECHOST_STARTUP), Map::of)
                .offlined();
    }

    public void runPeriodic(ConfigObject hook) {
        var unused = chain.run(HookEvent.EXECHOST_PERIODIC, List.of(hook), Map::of);
    }

    /** Runs the begin and prologue hooks, and returns the job with the variables that they have set. */
    public Launch beforeStart(Launch launch, boolean sister) throws StartRefused {
        if (!has(HookEvent.EXECJOB_BEGIN) && !has(HookEvent.EXECJOB_PROLOGUE)) {
            return launch;
        }
        SortedMap<String, String> job = attributesOf(launch.id());
        SortedMap<String, String> variables = new TreeMap<>(launch.payload().environment());
        HookChain.Subject subject = new HookChain.Subject() {
            @Override
            public Map<String, Object> details() {
                job.keySet().removeIf(name -> name.startsWith(VARIABLE));
                variables.forEach((name, value) -> job.put(VARIABLE + name, value));
                return about(launch.id(), job, sister);
            }

            @Override
            public void follow(HookRunner.Result accepted) {
                change(variables, accepted);
            }
        };
        requireAccepted(HookEvent.EXECJOB_BEGIN, subject);
        requireAccepted(HookEvent.EXECJOB_PROLOGUE, subject);
        return launch.with(variables);
    }

    public Program beforeLaunch(RunId run, boolean sister, Program program) throws StartRefused {
        if (!has(HookEvent.EXECJOB_LAUNCH)) {
            return program;
        }
        Launching launching = new Launching(about(run, attributesOf(run), sister), program);
        requireAccepted(HookEvent.EXECJOB_LAUNCH, launching);
        return launching.program;
    }

    /** Runs the epilogue or end hooks. Their verdict changes nothing, as the job has already run. */
    public void afterEnd(HookEvent event, RunEnd end, boolean sister) {
        SortedMap<String, String> job = attributesOf(end.run());
        job.put("Exit_status", Integer.toString(end.exitStatus()));
        job.put("resources_used.walltime", Durations.format(end.usage().wallMillis() / 1000));
        job.put("resources_used.cput", Durations.format(end.usage().cpuMillis() / 1000));
        job.put(
                "resources_used.mem",
                Size.inKilobytes(end.usage().memoryBytes()).toString());
        job.put(
                "resources_used.vmem",
                Size.inKilobytes(end.usage().virtualMemoryBytes()).toString());
        var unused = chain.run(event, of(event), () -> about(end.run(), job, sister));
    }

    private void requireAccepted(HookEvent event, HookChain.Subject subject) throws StartRefused {
        Optional<String> objection = chain.run(event, of(event), subject).objection();
        if (objection.isPresent()) {
            throw new StartRefused(objection.get());
        }
    }

    /** Of a run that has left the host's list, only what any user may see. */
    private SortedMap<String, String> attributesOf(RunId run) {
        String id = run.job().at(all.serverName());
        return Stream.of(true, false)
                .flatMap(own -> server.patiently(desk -> desk.lookUp(new Lookup("job", id, "", own))).values().stream())
                .findFirst()
                .map(TreeMap::new)
                .orElseGet(TreeMap::new);
    }

    private Map<String, Object> about(RunId run, Map<String, String> job, boolean sister) {
        return Map.of("job_id", run.job().at(all.serverName()), "job", job, "first_host", !sister);
    }

    private static void change(SortedMap<String, String> variables, HookRunner.Result result) {
        result.variables().forEach((name, value) -> variables.compute(name, (same, old) -> value.orElse(null)));
    }

    private static final class Launching implements HookChain.Subject {
        private final Map<String, Object> job;
        private Program program;

        Launching(Map<String, Object> job, Program program) {
            this.job = job;
            this.program = program;
        }

        @Override
        public Map<String, Object> details() {
            Map<String, Object> details = new TreeMap<>(job);
            details.putAll(
                    Map.of("progname", program.path(), "argv", program.arguments(), "env", program.environment()));
            return details;
        }

        @Override
        public void follow(HookRunner.Result accepted) {
            SortedMap<String, String> variables = new TreeMap<>(program.environment());
            change(variables, accepted);
            program = new Program(
                    Objects.requireNonNullElse(accepted.program(), program.path()),
                    Objects.requireNonNullElse(accepted.arguments(), program.arguments()),
                    variables);
        }
    }
}
