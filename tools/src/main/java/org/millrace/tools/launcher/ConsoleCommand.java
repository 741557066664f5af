package org.millrace.tools.launcher;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.Ifl;
import org.millrace.model.config.ObjectKind;
import org.millrace.server.console.ConsoleRoutes;
import org.millrace.tools.LaunchException;
import org.millrace.tools.launcher.daemon.ControlSocket;
import org.millrace.tools.launcher.daemon.LocalCluster;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "console",
        description = {
            "Print a link that signs you in to the web console.",
            "It works once, within five minutes. The browser then stays signed in for a day."
        },
        footer = {"%nExample:", "  xdg-open \"$(millrace console)\""})
final class ConsoleCommand implements Callable<Integer> {
    private static final Duration LINK_LIFETIME = Duration.ofMinutes(5);
    private static final Pattern ADDRESS = Pattern.compile("https?://[^\\s/?#]+[^\\s?#]*");

    @Option(
            names = "--url",
            paramLabel = "URL",
            description = "Where your browser reaches a server, such as the near end of an SSH tunnel.")
    @Nullable
    String url;

    @Override
    public Integer call() throws IOException {
        String server = url == null ? serverUrl() : checked(url);
        String token = IssueTokenCommand.ask(pbs -> pbs.issueToken(LINK_LIFETIME));
        // A browser sends no fragment, so the token is in no log.
        System.out.println(server + ConsoleRoutes.PATH + "#sign-in=" + token);
        return 0;
    }

    private static String checked(String url) {
        if (!ADDRESS.matcher(url).matches()) {
            throw new LaunchException("--url takes an address such as http://localhost:8080, not " + url + ".");
        }
        return url.replaceFirst("(/console)?/*$", "");
    }

    private static String serverUrl() throws IOException {
        LocalCluster cluster = LocalCluster.find();
        return cluster.home().hasOnlyAnAgent()
                ? IssueTokenCommand.ask(ConsoleCommand::remoteUrl)
                : cluster.ask(ControlSocket.Request.URL, "");
    }

    /** A server that other hosts can reach speaks TLS. */
    private static String remoteUrl(Ifl pbs) {
        String instances =
                pbs.status(ObjectKind.SERVER).get(0).get("server_instances").orElseThrow();
        return "https://" + instances.split(",")[0];
    }
}
