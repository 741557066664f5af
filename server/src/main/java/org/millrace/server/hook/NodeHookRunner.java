package org.millrace.server.hook;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.ClusterHome;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.HookEvent;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.schemas.run.HookRunner;
import org.millrace.schemas.run.Lookup;
import org.millrace.schemas.run.NodeHooks;
import org.millrace.server.hook.process.HookFailure;
import org.millrace.server.hook.process.HookProcesses;
import org.millrace.server.hook.process.HookReply;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs hooks for an agent, in the same way as a server runs its own. It does nothing until the first is called. */
public final class NodeHookRunner implements HookRunner {
    private static final Logger LOG = LoggerFactory.getLogger(NodeHookRunner.class);

    private final String host;
    private final Path folder;
    private final ClusterHome home;
    private @Nullable HookProcesses processes;

    /** @param folder for this alone. What is in it is erased */
    public NodeHookRunner(String host, Path folder, ClusterHome home) {
        this.host = host;
        this.folder = folder;
        this.home = home;
    }

    @Override
    public HookRunner.Result run(
            ConfigObject hook,
            HookEvent event,
            Map<String, Object> details,
            NodeHooks all,
            Function<Lookup, Object> lookUp) {
        Map<String, Object> input = new HookCall(event, NodeHookDesks.AGENT_USER, host, null, details)
                .inputOf(hook, Changes.NONE, all.serverName());
        Map<String, Object> forPython = Map.of(
                "types", all.types(),
                "settable", Settable.during(event),
                "conf",
                        Map.of(
                                "PBS_SERVER",
                                all.serverName(),
                                "PBS_HOME",
                                home.root().toString()));
        if (hook.flag("debug")) {
            LOG.info("Hook {} on {} gets {}", hook.name(), host, HookChain.withoutSecrets(input));
        }
        String title = event.word() + " hook '" + hook.name() + "'";
        HookRunner.Result result;
        try {
            result = resultOf(processes().run(hook, input, forPython, lookUp), title, event, details);
        } catch (HookFailure failure) {
            String what = failure.isAlarm() ? " got an alarm call" : " encountered an exception";
            result = HookRunner.Result.failed(title + what + afterColon(failure.getMessage()));
        } catch (IOException | PbsException failure) {
            if (Thread.currentThread().isInterrupted()) {
                throw PbsError.UNAVAILABLE.exception().advising("the agent has stopped the hook");
            }
            result = HookRunner.Result.failed(title + " could not be run" + afterColon(failure.getMessage()));
        }
        if (result.verdict() != HookRunner.Verdict.ACCEPTED) {
            LOG.warn("On {}, {}", host, result.message());
        } else if (hook.flag("debug")) {
            LOG.info("Hook {} on {} sets {}", hook.name(), host, result.vnodes());
        }
        return result;
    }

    private static HookRunner.Result resultOf(
            HookReply reply, String title, HookEvent event, Map<String, Object> details) throws HookFailure {
        if (reply.failure() != null) {
            throw HookFailure.because(reply.failure());
        }
        if (reply.isAboutProvisioning() || (reply.isAboutLaunching() && event != HookEvent.EXECJOB_LAUNCH)) {
            throw HookFailure.because("its reply has a member that is for another event");
        }
        Map<String, Changes> vnodes = new TreeMap<>();
        if (reply.vnodes() != null) {
            reply.vnodes().forEach((name, changes) -> vnodes.put(name, Changes.of(changes)));
        }
        Changes job = Changes.of(reply.job());
        List<String> forbidden = new ArrayList<>(Settable.during(event).forbidden(job, vnodes));
        vnodes.keySet().stream()
                .filter(name -> !(details.get("vnode_list") instanceof Map<?, ?> own && own.containsKey(name)))
                .forEach(name -> forbidden.add("vnode " + name + " of another host"));
        if (!forbidden.isEmpty()) {
            throw HookFailure.because("it cannot modify " + String.join(", ", forbidden));
        }
        SortedMap<String, SortedMap<String, String>> vnodeTexts = new TreeMap<>();
        vnodes.forEach((name, changes) -> vnodeTexts.put(name, changes.asTexts()));
        boolean accepted = Objects.equals(reply.accept(), true);
        return new HookRunner.Result(
                accepted ? HookRunner.Verdict.ACCEPTED : HookRunner.Verdict.REJECTED,
                accepted ? "" : "rejected by " + title + afterColon(reply.message()),
                vnodeTexts,
                variables(reply, job),
                reply.progname(),
                arguments(reply));
    }

    private static SortedMap<String, Optional<String>> variables(HookReply reply, Changes job) throws HookFailure {
        SortedMap<String, Optional<String>> variables =
                new TreeMap<>(job.under(Changes.VARIABLE).values());
        if (reply.env() != null) {
            reply.env().forEach((name, value) -> variables.put(name, Optional.ofNullable(value)));
        }
        for (String name : variables.keySet()) {
            if (name.isEmpty() || name.contains("=")) {
                throw HookFailure.because("\"" + name + "\" is not a variable's name");
            }
        }
        return variables;
    }

    private static @Nullable List<String> arguments(HookReply reply) throws HookFailure {
        List<@Nullable String> argv = reply.argv();
        if (argv != null && (argv.isEmpty() || argv.contains(null))) {
            throw HookFailure.because("\"argv\" must have the program's name, and no null");
        }
        return argv == null ? null : argv.stream().map(String::valueOf).toList();
    }

    private static String afterColon(@Nullable String text) {
        return text == null || text.isEmpty() ? "" : ": " + HookChain.cut(text);
    }

    private synchronized HookProcesses processes() throws IOException {
        if (processes == null) {
            processes = new HookProcesses(folder, Hooks.environment(home));
        }
        return processes;
    }

    @Override
    public synchronized void close() {
        if (processes != null) {
            processes.close();
        }
    }
}
