package org.millrace.tools.setup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.millrace.tools.pbs.PbsCommand;
import org.millrace.tools.pbs.PbsCommands;
import org.millrace.tools.pbs.Syntax;
import picocli.AutoComplete;
import picocli.CommandLine;

/** The script that completes every command in bash and zsh. */
final class Completion {
    private Completion() {}

    /** bash-completion loads the file that is named after the command being typed. */
    static Map<Path, String> files(CommandLine millrace, Path folder) throws IOException {
        Map<Path, String> files = new HashMap<>();
        files.put(folder.resolve("millrace"), PublicFiles.SHELL_HEADING + script(millrace));
        for (PbsCommand command : PbsCommands.all()) {
            files.put(
                    folder.resolve(command.syntax().name()),
                    PublicFiles.SHELL_HEADING + ". \"${BASH_SOURCE[0]%/*}/millrace\"\n");
        }
        return files;
    }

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
