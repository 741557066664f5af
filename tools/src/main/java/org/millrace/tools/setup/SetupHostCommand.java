package org.millrace.tools.setup;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.ClusterHome;
import org.millrace.tools.Installation;
import org.millrace.tools.LaunchException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "setup-host",
        description = {
            "Write /etc/pbs.conf and /etc/profile.d/millrace.sh, with manual pages and completion under /usr/local/share.",
            "Run it as root on each host, and again after an upgrade."
        },
        footer = {
            "%nExample:",
            "  millrace setup-host",
            "  millrace setup-host --root /srv/images/compute --server head"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class SetupHostCommand implements Callable<Integer> {

    @Spec
    CommandSpec spec;

    @Option(
            names = "--server",
            paramLabel = "NAME",
            description = "The cluster's name. Default: that of the one this host has run.")
    @Nullable
    String server;

    @Option(names = "--root", paramLabel = "FOLDER", description = "Write below this folder, as for a node's image.")
    Path root = Path.of("/");

    @Option(
            names = "--force",
            description = "Replace files that Millrace did not write. Each is kept as FILE" + PublicFiles.KEPT + ".")
    boolean force;

    @Override
    public Integer call() throws IOException {
        ClusterHome home = HostFiles.homeFor(System.getenv());
        Path top = Installation.current().bin().resolveSibling("");
        HostFiles files = new HostFiles(top, home.root(), serverName(home));
        PrintWriter out = spec.commandLine().getOut();
        Map<Path, String> settings = new TreeMap<>(Map.of(
                root.resolve("etc/pbs.conf"), files.pbsConf(),
                root.resolve("etc/profile.d/millrace.sh"), files.shProfile(),
                root.resolve("etc/profile.d/millrace.csh"), files.cshProfile()));
        Path manual = root.resolve("usr/local/share/man");
        Path completions = root.resolve("usr/local/share/bash-completion/completions");

        Map<Path, String> all = new TreeMap<>(settings);
        all.putAll(ManPages.files(spec.root().commandLine(), manual, top.resolve("docs")));
        all.putAll(Completion.files(spec.root().commandLine(), completions));
        PublicFiles.writeAll(all, force, out);

        settings.keySet().forEach(file -> out.println("Wrote " + file));
        out.println("Wrote manual pages to " + manual.resolve("man1"));
        out.println("Wrote completion to " + completions);
        return 0;
    }

    private String serverName(ClusterHome home) {
        if (server == null && !Files.exists(home.nameFile())) {
            throw new LaunchException("no cluster has run in " + home.root() + ", so give its name with --server");
        }
        return server == null ? home.serverName() : server;
    }
}
