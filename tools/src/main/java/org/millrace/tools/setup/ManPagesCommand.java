package org.millrace.tools.setup;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import org.millrace.tools.Installation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "man-pages",
        description = "Write a manual page for every command.",
        footer = {"%nExample:", "  millrace man-pages ~/man && man -M ~/man qsub"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class ManPagesCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "FOLDER", description = "A folder of the manual path. The pages go into its man1.")
    Path folder;

    @Option(
            names = "--force",
            description = "Replace files that Millrace did not write. Each is kept as FILE" + PublicFiles.KEPT + ".")
    boolean force;

    @Override
    public Integer call() throws IOException {
        Path docs = Installation.current().bin().resolveSibling("docs");
        Map<Path, String> pages = ManPages.files(spec.root().commandLine(), folder, docs);
        PublicFiles.writeAll(pages, force, spec.commandLine().getOut());
        spec.commandLine().getOut().println("Wrote " + pages.size() + " pages to " + folder.resolve("man1") + ".");
        return 0;
    }
}
