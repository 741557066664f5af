package org.millrace.server.hook;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.HookEvent;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.server.hook.process.HookFailure;
import org.millrace.server.hook.process.HookProcesses;
import org.millrace.server.hook.process.HookReply;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs an event's hooks in order, each seeing what the last changed, until one does not accept. */
final class HookChain {
    private static final Logger LOG = LoggerFactory.getLogger(HookChain.class);
    private static final int LONGEST_MESSAGE = 2000;
    private static final Set<String> SECRET = Set.of("Submit_arguments", "argument_list", "argv", "env");

    private final HookProcesses processes;
    private final Path home;

    /** @param home what hooks are told is {@code PBS_HOME} */
    HookChain(HookProcesses processes, Path home) {
        this.processes = processes;
        this.home = home;
    }

    Verdict run(HookCall call, ClusterView cluster) {
        Changes changes = Changes.NONE;
        for (ConfigObject hook : call.event().hooksIn(cluster.config())) {
            Verdict verdict = runOne(hook, call, changes, cluster);
            if (verdict.rejection() != null) {
                return verdict;
            }
            changes = changes.then(verdict.job());
        }
        return new Verdict(null, changes, Map.of());
    }

    /** One hook's reply, as it wrote it. */
    HookReply call(ConfigObject hook, HookCall call, Changes earlier, ClusterView cluster) throws HookFailure {
        Map<String, Object> forPython = Map.of(
                "types", cluster.types(),
                "settable", Settable.during(call.event()),
                "conf", Map.of("PBS_SERVER", cluster.config().serverName(), "PBS_HOME", home.toString()));
        Map<String, Object> input = call.inputOf(hook, earlier, cluster.config().serverName());
        if (hook.flag("debug")) {
            LOG.info("Hook {} gets {}", hook.name(), withoutSecrets(input));
        }
        HookReply reply = processes.run(hook, input, forPython, cluster::answer);
        if (reply.isAboutLaunching()) {
            throw HookFailure.because("\"progname\", \"argv\" and \"env\" are only for execjob_launch events");
        }
        return reply;
    }

    Verdict runOne(ConfigObject hook, HookCall call, Changes earlier, ClusterView cluster) {
        try {
            HookReply reply = call(hook, call, earlier, cluster);
            if (reply.isAboutProvisioning()) {
                throw HookFailure.because("\"reboot\", \"refused\" and \"report\" are only for provision events");
            }
            if (reply.failure() != null) {
                LOG.error(
                        "{} hook '{}' encountered an exception, request rejected",
                        call.event().word(),
                        hook.name());
                return failed(hook, false, reply.failure());
            }
            Verdict verdict = verdictOf(reply, hook, call.event());
            if (hook.flag("debug")) {
                LOG.info(
                        "Hook {} sets {} and {}",
                        hook.name(),
                        withoutSecrets(verdict.job().asTexts()),
                        verdict.vnodes());
            }
            return permitted(verdict, hook, call.event());
        } catch (HookFailure failure) {
            String cause = String.valueOf(failure.getMessage());
            LOG.error("{} hook '{}' failed, request rejected: {}", call.event().word(), hook.name(), cause);
            return failed(hook, failure.isAlarm(), cause);
        }
    }

    private static Verdict failed(ConfigObject hook, boolean alarm, String advice) {
        String what = alarm ? "got an alarm call" : "encountered an exception";
        return Verdict.failed(PbsError.HOOK_ERROR
                .saying("request rejected as filter hook '" + hook.name() + "' " + what + ". Please inform Admin")
                .advising(cut(advice)));
    }

    private static Verdict verdictOf(HookReply reply, ConfigObject hook, HookEvent event) {
        Map<String, Changes> vnodes = new TreeMap<>();
        if (reply.vnodes() != null) {
            reply.vnodes().forEach((name, changes) -> vnodes.put(name, Changes.of(changes)));
            vnodes.values().removeIf(Changes::isEmpty);
        }
        PbsException rejection = null;
        if (!Objects.equals(reply.accept(), true)) {
            String usual = event.word() + " request rejected by '" + hook.name() + "'";
            String message = cut(Objects.requireNonNullElse(reply.message(), ""));
            LOG.info("{}: {}", usual, message);
            rejection = PbsError.HOOK_ERROR.saying(message.isEmpty() ? usual : message);
        }
        return new Verdict(rejection, Changes.of(reply.job()), vnodes);
    }

    /** A rejection stands whatever else the hook did, and keeps those of its changes that it may. */
    private static Verdict permitted(Verdict verdict, ConfigObject hook, HookEvent event) {
        boolean accepted = verdict.rejection() == null;
        Settable settable = Settable.after(event, accepted);
        List<String> forbidden = settable.forbidden(verdict.job(), verdict.vnodes());
        if (forbidden.isEmpty()) {
            return verdict;
        }
        String fault = cut("cannot modify " + String.join(", ", forbidden) + " after " + event.word()
                + " request has been " + (accepted ? "accepted." : "rejected."));
        LOG.error("Hook {}: {}", hook.name(), fault);
        if (accepted) {
            return Verdict.failed(
                    PbsError.HOOK_ERROR.saying("request rejected by filter hook '" + hook.name() + "': " + fault));
        }
        SortedMap<String, Optional<String>> kept = new TreeMap<>(verdict.job().values());
        kept.keySet().removeIf(name -> !settable.allowsOnJob(name));
        Map<String, Changes> vnodes = new TreeMap<>(verdict.vnodes());
        vnodes.values()
                .removeIf(
                        changes -> !settable.node().containsAll(changes.values().keySet()));
        return new Verdict(verdict.rejection(), new Changes(kept), vnodes);
    }

    static String cut(String text) {
        return text.substring(0, Math.min(text.length(), LONGEST_MESSAGE));
    }

    /** Environments and command lines are for their owners and managers, not for whoever reads the log. */
    static Map<String, Object> withoutSecrets(Map<?, ?> members) {
        Map<String, Object> shown = new TreeMap<>();
        members.forEach((key, value) -> {
            String name = key.toString();
            if (!name.startsWith(Changes.VARIABLE) && !SECRET.contains(name)) {
                shown.put(name, value instanceof Map<?, ?> inner ? withoutSecrets(inner) : value);
            }
        });
        return shown;
    }
}
