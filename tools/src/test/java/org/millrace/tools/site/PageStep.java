package org.millrace.tools.site;

import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * A block of commands on the deployment page.
 *
 * @param shown the lines of output that the page shows for it
 */
record PageStep(String user, List<String> hosts, String script, List<String> shown) {
    private static final Pattern BLOCK =
            Pattern.compile("```sh\n# (\\w+) on ([\\w ]+)\n(.*?)```\n(?:\n```text\n(.*?)```)?", Pattern.DOTALL);

    static List<PageStep> allIn(String page) {
        return BLOCK.matcher(page)
                .results()
                .map(block -> new PageStep(
                        block.group(1),
                        List.of(block.group(2).split(" and ")),
                        block.group(3),
                        Objects.toString(block.group(4), "").lines().toList()))
                .toList();
    }

    boolean staysInForeground() {
        return script.matches("(?s).*\nmillrace (server|agent)\n");
    }
}
