package org.millrace.tools.setup;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.millrace.tools.pbs.PbsCommands;
import org.millrace.tools.pbs.Syntax;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The page of every command, made from the declarations that also parse its arguments. */
final class ManPages {
    private static final List<String> BEST_KNOWN = List.of("qsub", "qstat", "qdel", "qmgr", "pbsnodes", "millrace");

    private ManPages() {}

    /**
     * @param folder one of the manual path
     * @param docs the folder with the rest of the manual
     */
    static Map<Path, String> files(CommandLine millrace, Path folder, Path docs) {
        return all(millrace).stream()
                .collect(Collectors.toMap(page -> folder.resolve(page.file()), page -> page.roff(docs)));
    }

    private static List<ManPage> all(CommandLine millrace) {
        List<ManPage> pages = new ArrayList<>();
        PbsCommands.all().forEach(command -> pages.add(of(command.syntax())));
        withSubcommands(millrace).forEach(command -> pages.add(of(nameOf(command), command)));
        pages.add(of("pbs_sched", requireNonNull(millrace.getSubcommands().get("sched"))));
        return pages;
    }

    private static Stream<CommandLine> withSubcommands(CommandLine command) {
        return Stream.concat(Stream.of(command), subcommandsOf(command).flatMap(ManPages::withSubcommands));
    }

    private static Stream<CommandLine> subcommandsOf(CommandLine command) {
        return command.getSubcommands().values().stream()
                .filter(sub -> !sub.getCommandSpec().usageMessage().hidden());
    }

    private static ManPage of(Syntax syntax) {
        List<ManPage.Item> options = new ArrayList<>();
        syntax.options()
                .forEach(option -> options.add(
                        new ManPage.Item((option.written() + " " + option.value()).strip(), option.help())));
        options.add(new ManPage.Item("--help", "show a short form of this page"));
        options.add(new ManPage.Item("--version", "show the version of PBS that Millrace is compatible with"));
        String synopsis = syntax.usage()
                .replaceFirst("(?i)^usage:", "")
                .strip()
                .lines()
                .map(String::strip)
                .map(line -> line.startsWith(syntax.name()) ? line : "    " + line)
                .collect(Collectors.joining("\n"));
        return new ManPage(
                syntax.name(),
                syntax.summary(),
                synopsis,
                List.of(),
                options,
                List.of(),
                syntax.example(),
                BEST_KNOWN.stream()
                        .filter(other -> !other.equals(syntax.name()))
                        .toList());
    }

    private static ManPage of(String name, CommandLine command) {
        CommandSpec spec = command.getCommandSpec();
        List<ManPage.Item> options = Stream.<ArgSpec>concat(
                        spec.positionalParameters().stream(), spec.options().stream())
                .filter(argument -> !argument.hidden())
                .map(argument -> new ManPage.Item(termOf(argument), String.join(" ", argument.description())))
                .toList();
        List<ManPage.Item> commands = subcommandsOf(command)
                .map(sub -> new ManPage.Item(
                        sub.getCommandName(), descriptionOf(sub).get(0)))
                .toList();
        Help help = new Help(spec, Help.defaultColorScheme(Help.Ansi.OFF));
        String example = Stream.of(spec.usageMessage().footer())
                .skip(1)
                .map(line -> line.replace("%%", "%"))
                .collect(Collectors.joining("\n"))
                .stripIndent();
        List<String> related = spec.parent() == null
                ? Stream.concat(
                                subcommandsOf(command).map(ManPages::nameOf),
                                PbsCommands.all().stream()
                                        .map(pbs -> pbs.syntax().name()))
                        .toList()
                : List.of("millrace");
        List<String> description = descriptionOf(command);
        return new ManPage(
                name,
                description.get(0).replaceFirst("\\.( .*)?$", ""),
                help.synopsis(0),
                description,
                options,
                commands,
                example,
                related);
    }

    private static String nameOf(CommandLine command) {
        return command.getCommandSpec().qualifiedName("-");
    }

    private static List<String> descriptionOf(CommandLine command) {
        return Stream.of(command.getCommandSpec().usageMessage().description())
                .map(line -> line.replace("%n", "\n").replace("%%", "%"))
                .toList();
    }

    private static String termOf(ArgSpec argument) {
        if (argument instanceof OptionSpec option) {
            return String.join(", ", option.names()) + (option.arity().max() > 0 ? " " + option.paramLabel() : "");
        }
        return argument.paramLabel();
    }
}
