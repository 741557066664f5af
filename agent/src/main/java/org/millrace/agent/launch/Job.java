package org.millrace.agent.launch;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.millrace.model.job.JobId;
import org.millrace.schemas.run.Launch;

/** The job behind a run, read together with its owner's account on this host. */
record Job(Launch launch, String host, Account account) {
    private static final Pattern HOST_PREFIX = Pattern.compile("^[\\w.-]*:");
    private static final Pattern VARIABLE = Pattern.compile("\\^array_index\\^|^~(?=/|$)|\\$\\{(\\w+)}|\\$(\\w+)");

    JobId id() {
        return launch.id().job();
    }

    String fullId() {
        return id().at(launch.serverName());
    }

    String name() {
        return attribute("Job_Name").orElse("STDIN");
    }

    Optional<String> attribute(String name) {
        return Optional.ofNullable(launch.attributes().get(name)).filter(value -> !value.isEmpty());
    }

    boolean isSister() {
        return !host.equals(launch.allocation().firstHost());
    }

    boolean isInteractive() {
        return attribute("interactive").equals(Optional.of("True"));
    }

    Optional<String> submittedVariable(String name) {
        return Optional.ofNullable(launch.payload().environment().get(name));
    }

    /** From a list such as {@code /bin/zsh@n1,/bin/bash}: the entry for this host, else the one for any. */
    static Optional<String> forHost(Launch launch, String host, String attribute) {
        List<String> entries = Arrays.stream(
                        launch.attributes().getOrDefault(attribute, "").split(","))
                .map(String::strip)
                .filter(entry -> !entry.isEmpty())
                .toList();
        String suffix = "@" + host;
        return entries.stream()
                .filter(entry -> entry.endsWith(suffix))
                .map(entry -> entry.substring(0, entry.length() - suffix.length()))
                .findFirst()
                .or(() -> entries.stream().filter(entry -> !entry.contains("@")).findFirst());
    }

    String startFolder() {
        return attribute("work_dir").map(this::path).orElse(account.home());
    }

    /**
     * The absolute path that {@code [host:]path} means for this run. Paths stay text, since Java refuses names that its
     * locale cannot spell.
     */
    String path(String written) {
        String path = expand(HOST_PREFIX.matcher(written).replaceFirst(""));
        return path.startsWith("/") ? path : account.home() + "/" + path;
    }

    /** Empty if the path names none. A name that a copy command could take for an option is none. */
    static String hostOf(String written) {
        return written.matches("(?s)\\w[\\w.-]*:.*") ? written.substring(0, written.indexOf(':')) : "";
    }

    /** Anything but the few known variables is left as it is. */
    String expand(String text) {
        return VARIABLE.matcher(text).replaceAll(match -> {
            String name = match.group(1) != null ? match.group(1) : match.group(2);
            return Matcher.quoteReplacement(
                    variable(name == null ? match.group() : name).orElse(match.group()));
        });
    }

    private Optional<String> variable(String name) {
        return switch (name) {
            case "~", "HOME" -> Optional.of(account.home());
            case "USER" -> Optional.of(account.user());
            case "PBS_JOBID" -> Optional.of(fullId());
            case "PBS_JOBNAME" -> Optional.of(name());
            case "PBS_O_WORKDIR" -> submittedVariable(name);
            case "^array_index^", "PBS_ARRAYID", "PBS_ARRAY_INDEX" ->
                Optional.ofNullable(id().index()).map(String::valueOf);
            default -> Optional.empty();
        };
    }
}
