package org.millrace.tools.setup;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.millrace.tools.Installation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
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

    @Override
    public Integer call() throws IOException {
        Path docs = Installation.current().bin().resolveSibling("docs");
        List<ManPage> pages = ManPages.all(spec.root().commandLine());
        for (ManPage page : pages) {
            PublicFiles.write(folder.resolve(page.file()), page.roff(docs));
        }
        spec.commandLine().getOut().println("Wrote " + pages.size() + " pages to " + folder.resolve("man1") + ".");
        return 0;
    }
}
