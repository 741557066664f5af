package org.millrace.tools.setup;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "completion",
        description = "Print a script that completes millrace and the PBS commands, in bash or zsh.",
        footer = {"%nExample:", "  millrace completion > ~/.millrace-completion && . ~/.millrace-completion"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class CompletionCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Override
    public Integer call() throws IOException {
        PrintWriter out = spec.commandLine().getOut();
        out.print(Completion.script(spec.root().commandLine()));
        out.flush();
        return 0;
    }
}
