package org.millrace.server.stream;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.millrace.model.access.Identity;
import org.millrace.model.access.Role;
import org.millrace.model.config.Config;
import org.millrace.model.error.PbsError;
import org.millrace.model.stream.StreamRequest;
import org.millrace.schemas.job.Job;

/** Who may ask what of a running job's agents, and how much. */
final class StreamRules {
    private static final int MOST_COMMAND_CHARACTERS = 128 << 10;
    private static final int MOST_KEYS = 64 << 10;
    private static final int MOST_CELLS = 65_535;
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9-]{1,64}");

    private StreamRules() {}

    static void requireWellFormed(StreamRequest request) {
        if (request instanceof StreamRequest.Peek peek) {
            require(peek.from() >= 0 && (peek.lastLines() == null || peek.lastLines() >= 0), "a position is negative");
        } else if (request instanceof StreamRequest.OfTasks tasks) {
            require(NAME.matcher(tasks.group()).matches(), "a group's name is up to 64 letters, digits and dashes");
        } else if (request instanceof StreamRequest.OfTerminal terminal) {
            require(
                    NAME.matcher(terminal.session()).matches(),
                    "a session's name is up to 64 letters, digits and dashes");
        }
        if (request instanceof StreamRequest.RunTasks tasks) {
            requireWellFormed(tasks);
        } else if (request instanceof StreamRequest.WriteTerminal keys) {
            require(keys.keys().length <= MOST_KEYS, "one request may carry " + MOST_KEYS + " keys");
            require(
                    Math.min(keys.rows(), keys.columns()) >= 0 && Math.max(keys.rows(), keys.columns()) <= MOST_CELLS,
                    "a terminal has up to " + MOST_CELLS + " rows and columns");
        }
    }

    private static void requireWellFormed(StreamRequest.RunTasks request) {
        List<String> command = request.command();
        require(
                !command.isEmpty() && command.stream().noneMatch(word -> word.contains("\0")),
                "a task needs a command, with no NUL in it");
        require(
                command.stream().mapToLong(word -> word.length() + 1L).sum() <= MOST_COMMAND_CHARACTERS,
                "a task's command may take " + (MOST_COMMAND_CHARACTERS >> 10) + " KB");
        require(
                !request.tasks().isEmpty() && request.tasks().size() <= StreamRequest.RunTasks.MOST_TASKS,
                "one call starts 1 to " + StreamRequest.RunTasks.MOST_TASKS + " tasks on a host");
        require(request.outputFrom() >= 0 && request.errorFrom() >= 0, "a position is negative");
    }

    private static void require(boolean holds, String advice) {
        if (!holds) {
            throw PbsError.INVALID_REQUEST.exception().advising(advice);
        }
    }

    /** Managers may read a job's output, as they may its environment. Nobody but its owner may act in it. */
    static void requireRight(
            StreamRequest request, Identity caller, Identity owner, Supplier<Set<String>> jobsHosts, Config config) {
        if (config.isSameUser(caller, owner) || isInside(caller, owner, jobsHosts.get())) {
            return;
        }
        if (!(request instanceof StreamRequest.Peek)) {
            throw PbsError.UNAUTHORIZED.exception().advising("only its owner may run anything in a job");
        }
        if (!config.roleOf(caller).includes(Role.MANAGER)) {
            throw PbsError.UNAUTHORIZED.exception().advising("only its owner and managers may read a job's output");
        }
    }

    /** A job's own processes ask from its hosts, wherever it was submitted. */
    private static boolean isInside(Identity caller, Identity owner, Set<String> hosts) {
        return caller.user().equals(owner.user()) && hosts.stream().anyMatch(caller.host()::equalsIgnoreCase);
    }

    static void requireFit(StreamRequest request, Job job) {
        if (request instanceof StreamRequest.OfTerminal && !job.isInteractive()) {
            throw PbsError.BAD_STATE.exception().advising("the job is not interactive");
        }
        if (request instanceof StreamRequest.Peek && job.isInteractive()) {
            throw PbsError.BAD_STATE.exception().advising("an interactive job's output goes only to its terminal");
        }
        if (job.end().isPresent()) {
            throw PbsError.JOB_FINISHED.exception();
        }
    }

    /** A request that goes on from an earlier run's must not read a later one's output, or start its tasks again. */
    static void requireSameRun(StreamRequest request, Optional<Integer> current) {
        Optional<Integer> named = Optional.empty();
        if (request instanceof StreamRequest.Peek peek) {
            named = Optional.ofNullable(peek.run());
        } else if (request instanceof StreamRequest.OfTasks tasks) {
            named = Optional.of(tasks.run());
        }
        if (named.isPresent() && !named.equals(current)) {
            throw PbsError.BAD_STATE
                    .exception()
                    .advising("run " + named.get() + " of the job is not running; the job may have been requeued");
        }
    }
}
