package org.millrace.tools.setup;

import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.millrace.ifl.ClusterHome;
import org.millrace.tools.LaunchException;

/**
 * The files through which scripts and login shells find PBS.
 *
 * @param top the folder that Millrace is installed in
 */
record HostFiles(Path top, Path home, String server) {
    private static final String HEADING = PublicFiles.SHELL_HEADING;

    /** Some programs source pbs.conf and others split its lines, so no quoting suits all. */
    private static final Pattern PLAIN = Pattern.compile("[\\w/.+@,-]+");

    HostFiles {
        Stream.of(top.toString(), home.toString(), server)
                .filter(PLAIN.asMatchPredicate().negate())
                .findFirst()
                .ifPresent(odd -> {
                    throw new LaunchException(
                            "pbs.conf cannot hold \"" + odd + "\": it takes only letters, digits and _/.+@,-");
                });
    }

    /** Never the caller's own {@code ~/.millrace}, unless it is named: every user of the host is sent to this home. */
    static ClusterHome homeFor(Map<String, String> environment) {
        return ClusterHome.forNewCluster(environment, "root");
    }

    /** The zeros keep OpenPBS's start script, if it is still installed, from starting anything. */
    String pbsConf() {
        return HEADING + """
                PBS_EXEC=%s
                PBS_HOME=%s
                PBS_SERVER=%s
                PBS_START_SERVER=0
                PBS_START_SCHED=0
                PBS_START_COMM=0
                PBS_START_MOM=0
                """.formatted(top, home, server);
    }

    String shProfile() {
        return HEADING
                + """
                case ":$PATH:" in
                ":%1$s/bin:"*) ;;
                *) export PATH="%1$s/bin:$PATH" ;;
                esac
                """.formatted(top)
                + (hasUsualHome() ? "" : "export MILLRACE_HOME=\"${MILLRACE_HOME:-" + home + "}\"\n");
    }

    String cshProfile() {
        return HEADING
                + "if (\"${PATH}:\" !~ \"%1$s/bin:\"*) setenv PATH \"%1$s/bin:${PATH}\"\n".formatted(top)
                + (hasUsualHome() ? "" : "if (! $?MILLRACE_HOME) setenv MILLRACE_HOME " + home + "\n");
    }

    /** The commands find that one by themselves, after looking for the user's own. */
    private boolean hasUsualHome() {
        return home.equals(ClusterHome.SYSTEM);
    }
}
