package org.millrace.tools.pbs.submit.text;

import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Makes the paths of {@code -o}, {@code -e} and {@code -d} mean the same wherever the job runs. */
public final class JobPaths {
    private static final Pattern ON_HOST = Pattern.compile("(?s)(\\w[\\w.-]*:)(.*)");
    /** These become absolute when the node expands them. */
    private static final Pattern ROOTED =
            Pattern.compile("/|~(?:/|$)|\\$(?:HOME|PBS_O_WORKDIR)\\b|\\$\\{(?:HOME|PBS_O_WORKDIR)}");

    private static final String EXPANDED_NAMES =
            "(?:HOME|USER|PBS_JOBID|PBS_JOBNAME|PBS_O_WORKDIR|PBS_ARRAYID|PBS_ARRAY_INDEX)";
    private static final Pattern EXPANDED =
            Pattern.compile("\\$" + EXPANDED_NAMES + "\\b|\\$\\{" + EXPANDED_NAMES + "}");

    private JobPaths() {}

    /** After {@code HOST:}, a relative path starts from the owner's home there. A folder ends in a slash. */
    public static String file(String path, String workingDirectory) {
        Matcher onHost = ON_HOST.matcher(path);
        String host = onHost.matches() ? onHost.group(1) : "";
        String local = path.substring(host.length());
        String absolute = folder(local, host.isEmpty() ? workingDirectory : "~");
        boolean isFolder = local.matches("(?s)|~|(.*/)?\\.{0,2}");
        return host + absolute + (isFolder && !absolute.endsWith("/") ? "/" : "");
    }

    /** A {@code ..} stays, since it may follow a symbolic link. */
    public static String folder(String path, String base) {
        if (ROOTED.matcher(path).lookingAt()) {
            return path;
        }
        String below = Arrays.stream(path.split("/"))
                .filter(part -> !part.isEmpty() && !part.equals("."))
                .collect(Collectors.joining("/"));
        return below.isEmpty() ? base : base + (base.endsWith("/") ? "" : "/") + below;
    }

    public static String withoutExpandedVariables(String path) {
        return EXPANDED.matcher(path).replaceAll("");
    }
}
