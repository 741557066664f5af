package org.millrace.tools.setup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.util.stream.Collectors;
import org.millrace.tools.pbs.PbsCommand;
import org.millrace.tools.pbs.PbsCommands;
import org.millrace.tools.pbs.Syntax;
import picocli.AutoComplete;
import picocli.CommandLine;

/** The script that completes every command in bash and zsh. */
final class Completion {
    private Completion() {}

    static String script(CommandLine millrace) throws IOException {
        // picocli's part comes first, as it sets zsh up to run the rest.
        StringBuilder script = new StringBuilder(AutoComplete.bash(millrace.getCommandName(), millrace));
        try (InputStream shared = requireNonNull(Completion.class.getResourceAsStream("completion.bash"))) {
            script.append('\n').append(new String(shared.readAllBytes(), UTF_8));
        }
        for (PbsCommand command : PbsCommands.all()) {
            Syntax syntax = command.syntax();
            String operands = syntax.usage().contains("job_identifier") ? "jobs" : "files";
            script.append("_millrace_%s() { _millrace_pbs '%s --help --version' '%s' %s; }\n"
                            .formatted(syntax.name(), options(syntax, false), options(syntax, true), operands))
                    .append("complete -o default -F _millrace_%s %s\n".formatted(syntax.name(), syntax.name()));
        }
        return script.toString();
    }

    private static String options(Syntax syntax, boolean withValues) {
        return syntax.options().stream()
                .filter(option -> option.takesValue() == withValues)
                .map(Syntax.Option::written)
                .collect(Collectors.joining(" "));
    }
}
