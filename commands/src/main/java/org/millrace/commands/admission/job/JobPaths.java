package org.millrace.commands.admission.job;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.millrace.model.attribute.Allowed;
import org.millrace.model.error.PbsError;

/**
 * Makes a job's paths absolute. Variables, and a final slash that marks a folder, are left for when the job runs.
 *
 * @param host where the job was submitted
 * @param folder where on that host
 */
public record JobPaths(String host, String folder) {
    private static final Pattern WITH_HOST = Pattern.compile("(\\w[\\w.-]*+):(.*)", Pattern.DOTALL);

    /** These begin a path that is absolute once it is expanded. */
    private static final Pattern ROOTED =
            Pattern.compile("/|~(/|$)|\\$(HOME|PBS_O_WORKDIR)\\b|\\$\\{(HOME|PBS_O_WORKDIR)}");

    static String requireFolder(String folder) {
        if (!folder.startsWith("/") || folder.length() > Allowed.USUAL_LENGTH || !Allowed.isOneLine(folder)) {
            throw PbsError.BAD_VALUE
                    .about("PBS_O_WORKDIR")
                    .advising("submit from a folder whose absolute path is one line of text, not "
                            + Allowed.quoted(folder));
        }
        return folder;
    }

    /** {@code HOST:/PATH} for {@code [HOST:]PATH}. After a host, a relative path starts from the owner's home. */
    public String withHost(String typed) {
        Matcher parts = WITH_HOST.matcher(typed);
        return parts.matches()
                ? parts.group(1) + ":" + new JobPaths(parts.group(1), "~").absolute(parts.group(2))
                : host + ":" + absolute(typed);
    }

    /** A file in the folder that the job was submitted from. */
    String beside(String fileName) {
        return host + ":" + inFolder(fileName);
    }

    String absolute(String path) {
        if (path.equals(".")) {
            return folder;
        }
        return ROOTED.matcher(path).lookingAt() ? path : inFolder(path.startsWith("./") ? path.substring(2) : path);
    }

    private String inFolder(String relative) {
        return folder + (folder.endsWith("/") ? "" : "/") + relative;
    }
}
