package org.millrace.tools.setup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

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
import org.millrace.tools.pbs.PbsCommand;
import org.millrace.tools.pbs.PbsCommands;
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
    private static final String KEPT = ".before-millrace";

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
            description = "Replace files in /etc that this command did not write. Each is kept as FILE" + KEPT + ".")
    boolean force;

    @Override
    public Integer call() throws IOException {
        ClusterHome home = HostFiles.homeFor(System.getenv());
        Path top = Installation.current().bin().resolveSibling("");
        HostFiles files = new HostFiles(top, home.root(), serverName(home));
        PrintWriter out = spec.commandLine().getOut();
        writeSettings(
                new TreeMap<>(Map.of(
                        root.resolve("etc/pbs.conf"), files.pbsConf(),
                        root.resolve("etc/profile.d/millrace.sh"), files.shProfile(),
                        root.resolve("etc/profile.d/millrace.csh"), files.cshProfile())),
                out);
        Path manual = root.resolve("usr/local/share/man");
        for (ManPage page : ManPages.all(spec.root().commandLine())) {
            PublicFiles.write(manual.resolve(page.file()), page.roff(top.resolve("docs")));
        }
        out.println("Wrote manual pages to " + manual.resolve("man1"));
        Path completions = root.resolve("usr/local/share/bash-completion/completions");
        writeCompletion(completions);
        out.println("Wrote completion to " + completions);
        return 0;
    }

    private String serverName(ClusterHome home) {
        if (server == null && !Files.exists(home.nameFile())) {
            throw new LaunchException("no cluster has run in " + home.root() + ", so give its name with --server");
        }
        return server == null ? home.serverName() : server;
    }

    private void writeSettings(Map<Path, String> files, PrintWriter out) throws IOException {
        for (Path file : files.keySet()) {
            if (isForeign(file) && !force) {
                throw new LaunchException(file
                        + " was not written by Millrace. With --force it is replaced, and kept as " + keptAs(file));
            }
            if (isForeign(file) && Files.exists(keptAs(file))) {
                throw new LaunchException("cannot keep " + file + ", as there already is a " + keptAs(file));
            }
        }
        for (Map.Entry<Path, String> file : files.entrySet()) {
            if (isForeign(file.getKey())) {
                out.println("Kept " + Files.copy(file.getKey(), keptAs(file.getKey())));
            }
            PublicFiles.write(file.getKey(), file.getValue());
            out.println("Wrote " + file.getKey());
        }
    }

    private static boolean isForeign(Path file) throws IOException {
        return Files.exists(file) && !Files.readString(file, ISO_8859_1).startsWith(HostFiles.HEADING);
    }

    private static Path keptAs(Path file) {
        return file.resolveSibling(file.getFileName() + KEPT);
    }

    /** bash-completion loads the file that is named after the command being typed. */
    private void writeCompletion(Path folder) throws IOException {
        PublicFiles.write(
                folder.resolve("millrace"), Completion.script(spec.root().commandLine()));
        for (PbsCommand command : PbsCommands.all()) {
            PublicFiles.write(folder.resolve(command.syntax().name()), ". \"${BASH_SOURCE[0]%/*}/millrace\"\n");
        }
    }
}
